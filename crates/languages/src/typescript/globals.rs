//! The names that a file has without declaring or importing them. Any other unbound name may be the project's.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::components::Framework;
use super::manifests::Manifests;
use crate::words::lists;

const ECMASCRIPT: &str = "AggregateError Array ArrayBuffer AsyncDisposableStack Atomics BigInt BigInt64Array \
    BigUint64Array Boolean DataView Date DisposableStack Error EvalError FinalizationRegistry Float16Array \
    Float32Array Float64Array Function Infinity Int16Array Int32Array Int8Array Intl Iterator JSON Map Math NaN \
    Number Object Promise Proxy RangeError ReferenceError Reflect RegExp Set SharedArrayBuffer String \
    SuppressedError Symbol SyntaxError Temporal TypeError URIError Uint16Array Uint32Array Uint8Array \
    Uint8ClampedArray WeakMap WeakRef WeakSet WebAssembly arguments decodeURI decodeURIComponent encodeURI \
    encodeURIComponent escape eval globalThis isFinite isNaN parseFloat parseInt undefined unescape";

/// The types of the compiler's `lib.es*.d.ts`.
const TYPESCRIPT: &str = "ArrayBufferLike ArrayBufferView ArrayConstructor ArrayIterator ArrayLike AsyncDisposable \
    AsyncGenerator AsyncGeneratorFunction AsyncIterable AsyncIterableIterator AsyncIterator AsyncIteratorObject \
    Awaited BooleanConstructor CallableFunction Capitalize ClassDecorator ClassDecoratorContext ConcatArray \
    ConstructorParameters DateConstructor Disposable ErrorConstructor ErrorOptions Exclude Extract \
    FunctionConstructor Generator GeneratorFunction IArguments ImportMeta InstanceType Iterable IterableIterator \
    IteratorObject IteratorResult IteratorReturnResult IteratorYieldResult Lowercase MapIterator MethodDecorator \
    NewableFunction NoInfer NonNullable NumberConstructor ObjectConstructor Omit OmitThisParameter \
    ParameterDecorator Parameters Partial Pick PromiseConstructor PromiseConstructorLike PromiseFulfilledResult \
    PromiseLike PromiseRejectedResult PromiseSettledResult PropertyDecorator PropertyDescriptor \
    PropertyDescriptorMap PropertyKey ProxyHandler Readonly ReadonlyArray ReadonlyMap ReadonlySet Record \
    RegExpExecArray RegExpMatchArray Required ReturnType SetIterator StringConstructor SymbolConstructor \
    TemplateStringsArray ThisParameterType ThisType TypedPropertyDescriptor Uncapitalize Uppercase WeakKey";

/// Those of browsers and their workers that are in common use. Short words that are more often a
/// project's own, such as `name`, `event` and `close`, are left out.
const WEB: &str = "AbortController AbortSignal AddEventListenerOptions Animation AnimationEvent Attr Audio \
    AudioBuffer AudioContext AudioNode BeforeUnloadEvent Blob BlobPart BodyInit BroadcastChannel BufferSource CSS \
    CSSRule CSSStyleDeclaration CSSStyleSheet Cache CanvasImageSource CanvasRenderingContext2D CharacterData \
    ChildNode ClipboardEvent ClipboardItem CloseEvent CompositionEvent CompressionStream Console Crypto CryptoKey \
    CustomEvent DOMException DOMMatrix DOMParser DOMPoint DOMRect DOMRectReadOnly DOMStringMap DOMTokenList \
    DataTransfer DataTransferItem DecompressionStream DedicatedWorkerGlobalScope Document DocumentFragment \
    DragEvent Element ErrorEvent Event EventInit EventListener EventListenerObject EventListenerOptions \
    EventListenerOrEventListenerObject EventSource EventTarget ExtendableEvent FetchEvent File FileList FileReader \
    FocusEvent FontFace FormData FormDataEntryValue FrameRequestCallback HashChangeEvent Headers HeadersInit \
    History IDBDatabase IDBKeyRange IDBObjectStore IDBOpenDBRequest IDBRequest IDBTransaction Image ImageBitmap \
    ImageData InputEvent IntersectionObserver IntersectionObserverEntry IntersectionObserverInit JsonWebKey \
    KeyboardEvent Location MediaQueryList MediaQueryListEvent MediaRecorder MediaSource MediaStream \
    MediaStreamTrack MessageChannel MessageEvent MessagePort MouseEvent MutationObserver MutationObserverInit \
    MutationRecord Navigator Node NodeFilter NodeList NodeListOf Notification NotificationOptions \
    NotificationPermission OffscreenCanvas ParentNode Path2D Performance PerformanceEntry PerformanceObserver \
    PointerEvent PopStateEvent ProgressEvent PromiseRejectionEvent PushEvent PushManager PushSubscription \
    RTCDataChannel RTCPeerConnection Range ReadableStream ReadableStreamDefaultController \
    ReadableStreamDefaultReader ReadableStreamReadResult Request RequestCredentials RequestInfo RequestInit \
    ResizeObserver ResizeObserverEntry Response ResponseInit SVGElement SVGGElement SVGPathElement SVGSVGElement \
    ScrollBehavior ScrollIntoViewOptions ScrollToOptions Selection ServiceWorker ServiceWorkerGlobalScope \
    ServiceWorkerRegistration ShadowRoot SharedWorker Storage StorageEvent SubmitEvent Text TextDecoder \
    TextDecoderStream TextEncoder TextEncoderStream Touch TouchEvent TouchList Transferable TransformStream \
    TransitionEvent TreeWalker UIEvent URL URLPattern URLSearchParams VoidFunction WebGL2RenderingContext \
    WebGLRenderingContext WebSocket WheelEvent Window WindowEventMap Worker WritableStream \
    WritableStreamDefaultWriter XMLDocument XMLHttpRequest XMLHttpRequestResponseType XMLSerializer \
    addEventListener alert atob btoa caches cancelAnimationFrame cancelIdleCallback clearInterval clearTimeout \
    confirm console createImageBitmap crypto customElements devicePixelRatio dispatchEvent document fetch \
    getComputedStyle getSelection history importScripts indexedDB innerHeight innerWidth localStorage location \
    matchMedia navigator performance postMessage prompt queueMicrotask removeEventListener reportError \
    requestAnimationFrame requestIdleCallback screen self sessionStorage setInterval setTimeout structuredClone \
    window HTMLCollection HTMLCollectionOf HTMLElement HTMLElementEventMap HTMLElementTagNameMap";

/// Those of the platform's classes that libraries commonly test for.
const PLATFORM_CLASSES: &str = "AbortSignal Blob Buffer Document Element Event EventTarget File FileList FormData \
    Headers Node ReadableStream Request Response URL URLSearchParams Window WritableStream";

/// Each stands between `HTML` and `Element`.
const HTML_ELEMENTS: &str = "Anchor Audio BR Body Button Canvas Details Dialog Div FieldSet Form HR Head Heading Html \
    IFrame Image Input LI Label Link Media Meta OList Option Paragraph Pre Progress Script Select Slot Source Span \
    Style Table TableCaption TableCell TableRow TableSection Template TextArea UList Video";

/// Those of Node, Deno and Bun.
const RUNTIMES: &str = "Buffer BufferEncoding Bun Deno NodeJS __dirname __filename clearImmediate exports global \
    module process require setImmediate";

/// What the compilers of components provide.
const VUE: &str = "defineEmits defineExpose defineModel defineOptions defineProps defineSlots withDefaults";
const SVELTE: &str = "$$props $$restProps $$slots $bindable $derived $effect $host $inspect $props $state";
const ASTRO: &str = "Astro";

/// Packages, and the globals that a dependency on one of them brings.
const LIBRARIES: [(&[&str], &str); 3] = [
    (
        &["jest", "@types/jest", "vitest", "mocha", "@types/mocha", "jasmine", "@types/jasmine", "cypress"],
        "Cypress after afterAll afterEach before beforeAll beforeEach cy describe expect fdescribe fit it jasmine \
         jest spyOn test vi xdescribe xit xtest",
    ),
    (&["react", "@types/react"], "JSX React"),
    (&["svelte"], SVELTE),
];

static STANDARD: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| [ECMASCRIPT, TYPESCRIPT, WEB, RUNTIMES].iter().flat_map(|it| it.split(' ')).collect());

/// Whether the language, a runtime or a declared dependency gives the file `from` this name.
pub(super) fn is_provided(manifests: &Manifests, from: &str, name: &str) -> bool {
    let element = name.strip_prefix("HTML").and_then(|it| it.strip_suffix("Element"));
    let of_component = Framework::of(from).map(|framework| match framework {
        Framework::Vue => VUE,
        Framework::Svelte => SVELTE,
        Framework::Astro => ASTRO,
        Framework::Mdx => "props frontmatter",
    });
    STANDARD.contains(name)
        || element.is_some_and(|it| lists(HTML_ELEMENTS, it))
        || of_component.is_some_and(|names| lists(names, name))
        || LIBRARIES
            .iter()
            .any(|(packages, names)| lists(names, name) && manifests.packages.depends_on(from, packages))
}

/// Whether it names a class of the platform, whose instances no literal can stand in for.
pub(super) fn is_platform_class(name: &str) -> bool {
    let is_element = name.starts_with("HTML") && name.ends_with("Element");
    is_element || lists(ECMASCRIPT, name) || lists(PLATFORM_CLASSES, name)
}
