//! The modules that a distribution provides, as far as its name tells where it is not installed.

/// Distributions that are not named after their top-level modules.
const MODULES: [(&str, &[&str]); 36] = [
    ("apache-airflow", &["airflow"]),
    ("argon2-cffi", &["argon2"]),
    ("attrs", &["attr"]),
    ("beautifulsoup4", &["bs4"]),
    ("biopython", &["bio"]),
    ("django-cors-headers", &["corsheaders"]),
    ("django-filter", &["django_filters"]),
    ("djangorestframework", &["rest_framework"]),
    ("djangorestframework-simplejwt", &["rest_framework_simplejwt"]),
    ("dnspython", &["dns"]),
    ("factory-boy", &["factory"]),
    ("gitpython", &["git"]),
    ("google-api-python-client", &["googleapiclient"]),
    ("grpcio", &["grpc"]),
    ("grpcio-health-checking", &["grpc_health"]),
    ("grpcio-tools", &["grpc_tools"]),
    ("markdown-it-py", &["markdown_it"]),
    ("matplotlib", &["mpl_toolkits"]),
    ("mysqlclient", &["mysqldb"]),
    ("opencv-python", &["cv2"]),
    ("opencv-python-headless", &["cv2"]),
    ("pillow", &["pil"]),
    ("psycopg2-binary", &["psycopg2"]),
    ("pycryptodome", &["crypto"]),
    ("pyjwt", &["jwt"]),
    ("pymongo", &["bson", "gridfs"]),
    ("pymupdf", &["fitz"]),
    ("pyserial", &["serial"]),
    ("python-dateutil", &["dateutil"]),
    ("python-dotenv", &["dotenv"]),
    ("python-json-logger", &["pythonjsonlogger"]),
    ("pyyaml", &["yaml"]),
    ("pyzmq", &["zmq"]),
    ("scikit-image", &["skimage"]),
    ("scikit-learn", &["sklearn"]),
    ("setuptools", &["pkg_resources"]),
];

/// PEP 503.
pub(super) fn normalise(name: &str) -> String {
    let words: Vec<&str> = name.split(['-', '_', '.']).filter(|it| !it.is_empty()).collect();
    words.join("-").to_ascii_lowercase()
}

/// What is left of a name to compare it by: `django-soft-delete` has the module `django_softdelete`.
pub(in crate::python) fn module_key(name: &str) -> String {
    name.replace(['-', '_'], "").to_ascii_lowercase()
}

/// The keys of the top-level modules of the distribution with this normalised name.
pub(in crate::python) fn known_modules(distribution: &str) -> impl Iterator<Item = String> {
    let listed =
        MODULES.iter().filter(move |(name, _)| *name == distribution).flat_map(|(_, modules)| *modules);
    listed.copied().chain([distribution]).map(module_key)
}

/// Those that it may have by the usual ways of naming: `google-auth` has `google`, and `python-magic` has `magic`.
pub(in crate::python) fn likely_modules(distribution: &str) -> impl Iterator<Item = String> {
    let unprefixed = ["python-", "django-", "py-", "py"].iter().find_map(|it| distribution.strip_prefix(it));
    let unsuffixed = ["-python", "-py"].iter().find_map(|it| distribution.strip_suffix(it));
    let google = matches!(distribution, "protobuf" | "googleapis-common-protos").then_some("google");
    let namespaces = distribution.match_indices('-').map(|(end, _)| &distribution[..end]);
    [unprefixed, unsuffixed, google].into_iter().flatten().chain(namespaces).map(module_key)
}
