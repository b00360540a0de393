<?php
// Ground truth for PHP from a run: the method or property that each `->name` and `::name(` really reached.
//
// Needs PHP 8.1+, with nikic/php-parser's `PhpParser/autoload.php` on the include path. The tests run in a copy of
// the corpus, in which each receiver passes through a function that records its class.
// Run: php php_runtime.php CORPUS_ROOT OUT.tsv.gz /usr/bin/phpunit [ARGUMENT...]
//
// Without `vendor/autoload.php` the copy gets one. It follows composer.json, and then requires the files of the
// include path that $LIBRARIES names, such as Debian's `Symfony/Component/Yaml/autoload.php`.
//
// `targets` are all the definitions that a site reached. Behind `__call`, `__callStatic` or `__get`, that is the
// method of the site's name which then ran, or an Eloquent scope or accessor of that name. A site has no row if it
// never ran, or if it reached only mocks, generated classes, or magic that ended outside the corpus.

declare(strict_types=1);

use PhpParser\Node;
use PhpParser\Node\Expr;
use PhpParser\Node\Stmt;

/** What the instrumented code calls. */
final class CrowflyTrace
{
    private const MAGIC = ['__call', '__callStatic', '__get', '__set', '__isset'];

    private static string $root;
    /** Each site's path, line, column, name, and whether it is a call. */
    private static array $sites;
    /** The place of each method, by path, last line and name, and of each property, by class and name. */
    private static array $places;
    /** By site, then by class: whether the class answers the site by magic. */
    private static array $isMagic = [];
    /** By site: the places reached, each with its kind. The empty place is code outside the corpus. */
    private static array $reached = [];
    /** The last site that went through magic, by its folded name. */
    private static array $pending = [];

    public static function start(string $folder): void
    {
        self::$root = "$folder/corpus/";
        [self::$sites, self::$places] = unserialize(file_get_contents("$folder/sites"));
        register_shutdown_function(fn () => file_put_contents("$folder/reached", serialize(self::$reached)));
    }

    public static function on(mixed $receiver, int $site, ?string $scope): mixed
    {
        if (is_object($receiver)) {
            self::in($receiver, $site, $scope);
        }
        return $receiver;
    }

    /** Gives null, so that the call itself can follow `??`. */
    public static function in(mixed $receiver, int $site, ?string $scope): mixed
    {
        $class = is_object($receiver) ? $receiver::class : $receiver;
        if (self::$isMagic[$site][$class] ??= self::record($class, $site, $scope)) {
            self::$pending[self::folded(self::$sites[$site][3])] = $site;
        }
        return null;
    }

    /** A method starts, which magic may have called for a site of this name. */
    public static function enter(string $name, string $place): void
    {
        $site = self::$pending[$name] ?? null;
        if ($site === null || isset(self::$reached[$site][$place])) {
            return;
        }
        foreach (array_slice(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS, 12), 1) as $frame) {
            if (str_starts_with($frame['file'] ?? '', self::$root)) {
                $isSite = $frame['file'] === self::$root . self::$sites[$site][0] && $frame['line'] === self::$sites[$site][1];
                if ($isSite && in_array($frame['function'], self::MAGIC, true)) {
                    self::$reached[$site][$place] = self::$sites[$site][4] ? 'method' : 'field';
                }
                return;
            }
        }
    }

    public static function folded(string $name): string
    {
        return strtolower(str_replace('_', '', $name));
    }

    /** Notes what a class has for a site. True if it has nothing, so that magic answers. */
    private static function record(string $class, int $site, ?string $scope): bool
    {
        [, , , $name, $isCall] = self::$sites[$site];
        if (!class_exists($class) && !interface_exists($class) && !trait_exists($class)) {
            return false;
        }
        $find = function (string $class) use ($name, $isCall): ReflectionMethod|ReflectionProperty|null {
            $class = new ReflectionClass($class);
            if ($isCall) {
                return $class->hasMethod($name) ? $class->getMethod($name) : null;
            }
            return $class->hasProperty($name) ? $class->getProperty($name) : null;
        };
        $own = $scope !== null && is_a($class, $scope, true) ? $find($scope) : null;
        $member = $own?->isPrivate() && $own->class === $scope ? $own : $find($class);
        $isRelated = fn () => $scope !== null && (is_a($class, $scope, true) || is_a($scope, $class, true) || is_a($scope, $member->class, true));
        if ($member === null || !$member->isPublic() && !$isRelated()) {
            return true;
        }
        $place = $isCall ? self::methodPlace($member) : self::propertyPlace($member->getDeclaringClass(), $name);
        if ($place !== null) {
            self::$reached[$site][$place] = $isCall ? 'method' : 'field';
        }
        return false;
    }

    private static function methodPlace(ReflectionMethod $method): ?string
    {
        $file = (string) $method->getFileName();
        if (!str_starts_with($file, self::$root)) {
            return $method->isInternal() || is_file($file) && !self::extendsCorpus($method) ? '' : null;
        }
        return self::$places[substr($file, strlen(self::$root)) . ":{$method->getEndLine()}:$method->name"] ?? null;
    }

    /** Whether a method outside the corpus implements one of the corpus's, as that of a generated proxy does. */
    private static function extendsCorpus(ReflectionMethod $method): bool
    {
        foreach ([...class_parents($method->class), ...class_implements($method->class)] as $base) {
            if (method_exists($base, $method->name) && self::isOurs(new ReflectionMethod($base, $method->name))) {
                return true;
            }
        }
        return false;
    }

    private static function propertyPlace(ReflectionClass $class, string $name): ?string
    {
        if (isset(self::$places["$class->name::$name"])) {
            return self::$places["$class->name::$name"];
        }
        foreach ($class->getTraits() as $trait) {
            if ($trait->hasProperty($name)) {
                return self::propertyPlace($trait, $name);
            }
        }
        return $class->isInternal() || is_file($class->getFileName()) && !self::isOurs($class) ? '' : null;
    }

    private static function isOurs(ReflectionClass|ReflectionMethod $declared): bool
    {
        return str_starts_with((string) $declared->getFileName(), self::$root);
    }
}

/** Puts the calls of CrowflyTrace into a corpus, and moves no line. */
final class CrowflyInstrumenter
{
    public array $sites = [];
    public array $places = [];
    /** The names that the corpus defines, folded. */
    public array $names = [];
    private string $path;
    private string $text;
    /** Each an offset and the text that goes there, in the order of the text. */
    private array $insertions;

    public function __construct(private PhpParser\Parser $parser)
    {
    }

    public function rewrite(string $root, string $path): void
    {
        [$this->path, $this->text, $this->insertions] = [$path, file_get_contents("$root/$path"), []];
        try {
            $traverser = new PhpParser\NodeTraverser();
            $traverser->addVisitor(new PhpParser\NodeVisitor\NameResolver(null, ['replaceNodes' => false]));
            $this->walk($traverser->traverse($this->parser->parse($this->text)), null, false);
        } catch (PhpParser\Error) {
            return;
        }
        usort($this->insertions, fn ($left, $right) => $left[0] <=> $right[0]);
        [$rewritten, $done] = ['', 0];
        foreach ($this->insertions as [$offset, $text]) {
            $rewritten .= substr($this->text, $done, $offset - $done) . $text;
            $done = $offset;
        }
        file_put_contents("$root/$path", $rewritten . substr($this->text, $done));
    }

    /** `$isFragile` holds where no call may stand, or where it would change what the code does. */
    private function walk(mixed $node, ?Stmt\ClassLike $class, bool $isFragile): void
    {
        if (is_array($node)) {
            array_map(fn ($item) => $this->walk($item, $class, $isFragile), $node);
        }
        if (!$node instanceof Node) {
            return;
        }
        $class = $node instanceof Stmt\ClassLike ? $node : ($node instanceof Stmt\Function_ ? null : $class);
        $this->declare($node, $class);
        $closing = $isFragile ? null : $this->open($node, $class ? 'self::class' : 'null');
        $isProbe = $node instanceof Expr\Isset_ || $node instanceof Expr\Empty_ || $node instanceof Stmt\Unset_;
        $isInterpolated = preg_match('/Encapsed$|InterpolatedString|ShellExec/', $node->getType());
        $isConstant = $node instanceof Node\Param || $node instanceof Node\Const_ || $node instanceof Node\Attribute;
        foreach ($node->getSubNodeNames() as $part) {
            $isTested = $node instanceof Expr\BinaryOp\Coalesce && $part === 'left' || $node instanceof Expr\AssignOp\Coalesce && $part === 'var';
            $isPath = $node instanceof Expr\AssignRef || $part === 'class' && !$node->class instanceof Stmt\Class_;
            // A body within a constant or a probe is ordinary code again.
            $stays = $isFragile && !$node instanceof Node\FunctionLike;
            $this->walk($node->$part, $class, $stays || $isProbe || $isInterpolated || $isConstant || $isTested || $isPath);
            if ($closing && $part === $closing[0]) {
                $this->insertions[] = [$node->$part->getEndFilePos() + 1, $closing[1]];
            }
        }
        if ($closing && $closing[0] === null) {
            $this->insertions[] = [$node->getEndFilePos() + 1, $closing[1]];
        }
    }

    /** Starts recording a site. Gives the part after which the recording ends, or null for the node, and its text. */
    private function open(Node $node, string $scope): ?array
    {
        $isCall = $node instanceof Expr\MethodCall || $node instanceof Expr\NullsafeMethodCall || $node instanceof Expr\StaticCall;
        $isFetch = $node instanceof Expr\PropertyFetch || $node instanceof Expr\NullsafePropertyFetch;
        if (!$isCall && !$isFetch || !$node->name instanceof Node\Identifier) {
            return null;
        }
        $site = count($this->sites);
        if ($node instanceof Expr\StaticCall) {
            if (!$node->class instanceof Node\Name) {
                return null;
            }
            $opening = "(\\CrowflyTrace::in({$this->source($node->class)}::class, $site, $scope) ?? ";
            [$first, $closing] = [$node, [null, ')']];
        } elseif ($this->mayShortCircuit($node->var)) {
            return null;
        } else {
            [$first, $opening, $closing] = [$node->var, '\CrowflyTrace::on(', ['var', ", $site, $scope)"]];
        }
        $before = substr($this->text, 0, $node->name->getStartFilePos());
        $column = mb_strlen(substr($before, (int) strrpos("\n$before", "\n"))) + 1;
        $this->sites[] = [$this->path, $node->name->getStartLine(), $column, $node->name->name, $isCall];
        $this->insertions[] = [$first->getStartFilePos(), $opening];
        return $closing;
    }

    /** Whether a `?->` within a receiver would skip the access after it. */
    private function mayShortCircuit(Expr $receiver): bool
    {
        return str_contains($receiver->getType(), 'Nullsafe') || isset($receiver->var) && $receiver->var instanceof Expr && $this->mayShortCircuit($receiver->var);
    }

    private function declare(Node $node, ?Stmt\ClassLike $class): void
    {
        $isPromoted = $node instanceof Node\Param && $node->flags !== 0;
        foreach ($node instanceof Stmt\Property ? $node->props : ($isPromoted ? [$node->var] : []) as $property) {
            $this->names[CrowflyTrace::folded((string) $property->name)] = true;
            $this->places[($class->namespacedName ?? '') . "::$property->name"] = "$this->path:{$property->getStartLine()}";
        }
        if (!$node instanceof Stmt\ClassMethod) {
            return;
        }
        $place = $this->places["$this->path:{$node->getEndLine()}:$node->name"] = "$this->path:{$node->name->getStartLine()}";
        $name = CrowflyTrace::folded(preg_replace('/^scope(?=[A-Z])|^[gs]et(\w+)Attribute$/', '$1', $node->name->name));
        $this->names[$name] = $this->names[CrowflyTrace::folded($node->name->name)] = true;
        if ($node->stmts) {
            $this->insertions[] = [$node->stmts[0]->getStartFilePos(), "\\CrowflyTrace::enter('$name', '$place'); "];
        }
    }

    private function source(Node $node): string
    {
        return substr($this->text, $node->getStartFilePos(), $node->getEndFilePos() + 1 - $node->getStartFilePos());
    }
}

function crowfly_autoloader(string $root): string
{
    $manifest = json_decode(file_get_contents("$root/composer.json"), true);
    $rules = array_merge_recursive($manifest['autoload'] ?? [], $manifest['autoload-dev'] ?? []);
    $own = array_map(fn ($path) => "$root/$path", $rules['files'] ?? []);
    $files = var_export([...array_filter(explode(' ', getenv('LIBRARIES') ?: '')), ...$own], true);
    $prefixes = var_export($rules['psr-4'] ?? [], true);
    return <<<PHP
        <?php
        spl_autoload_register(function (\$class) {
            foreach ($prefixes as \$prefix => \$folders) {
                foreach (str_starts_with(\$class, \$prefix) ? (array) \$folders : [] as \$folder) {
                    \$file = "$root/\$folder/" . strtr(substr(\$class, strlen(\$prefix)), '\\\\', '/') . '.php';
                    if (is_file(\$file)) {
                        return require_once \$file;
                    }
                }
            }
        }, true, true);
        foreach ($files as \$file) {
            require_once \$file;
        }
        PHP;
}

function crowfly_rows(CrowflyInstrumenter $instrumenter, array $reached): array
{
    $rows = [];
    foreach ($reached as $site => $places) {
        [$path, $line, $column, $name, $isCall] = $instrumenter->sites[$site];
        unset($places['']);
        ksort($places, SORT_NATURAL);
        if ($places || isset($instrumenter->names[CrowflyTrace::folded($name)])) {
            $verdict = $places ? ['corpus', reset($places), implode('|', array_keys($places))] : ['external', '', ''];
            $rows[] = [$path, $line, $column, $name, $isCall ? 'call' : 'ref', ...$verdict];
        }
    }
    sort($rows);
    return array_map(fn ($row) => implode("\t", $row) . "\n", $rows);
}

function crowfly_main(string $corpus, string $out, array $command): void
{
    require_once 'PhpParser/autoload.php';
    $folder = realpath(sys_get_temp_dir()) . '/php-runtime-' . getmypid();
    $root = "$folder/corpus";
    mkdir($folder);
    system('cp -r ' . escapeshellarg($corpus) . ' ' . escapeshellarg($root));
    $instrumenter = new CrowflyInstrumenter((new PhpParser\ParserFactory())->createForHostVersion());
    foreach (explode("\0", shell_exec('git -C ' . escapeshellarg($root) . ' ls-files -z "*.php"')) as $path) {
        if ($path !== '' && !str_ends_with($path, '.blade.php')) {
            $instrumenter->rewrite($root, $path);
        }
    }
    if (!is_file("$root/vendor/autoload.php")) {
        is_dir("$root/vendor") || mkdir("$root/vendor");
        file_put_contents("$root/vendor/autoload.php", crowfly_autoloader($root));
    }
    file_put_contents("$folder/sites", serialize([$instrumenter->sites, $instrumenter->places]));
    $php = [PHP_BINARY, '-dmemory_limit=-1', '-dinclude_path=' . get_include_path(), '-dauto_prepend_file=' . __FILE__];
    proc_close(proc_open([...$php, ...$command], [], $pipes, $root, ['CROWFLY_TRACE' => $folder] + getenv()));
    $rows = crowfly_rows($instrumenter, unserialize(file_get_contents("$folder/reached")));
    file_put_contents($out, gzencode("path\tline\tcolumn\tname\trole\tscope\tkind\ttargets\n" . implode($rows), 9));
    system('rm -rf ' . escapeshellarg($folder));
    echo count($rows), " rows\n";
}

if (getenv('CROWFLY_TRACE')) {
    CrowflyTrace::start(getenv('CROWFLY_TRACE'));
} else {
    crowfly_main($argv[1], $argv[2], array_slice($argv, 3));
}
