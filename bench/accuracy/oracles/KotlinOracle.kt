// Ground truth for Kotlin: what the K2 compiler says each identifier of a `.kt` file refers to. It is a compiler
// plugin, which kotlin.sh builds and runs. A name that the compiler cannot resolve gets no row, so dependencies
// are optional. A property of a primary constructor is one symbol with its parameter, an `expect` declaration
// with its `actual` ones, and a property that Java declares is its getter and its setter.
@file:OptIn(ExperimentalCompilerApi::class, SymbolInternals::class, DirectDeclarationsAccess::class)

import com.intellij.psi.*
import com.intellij.psi.util.PsiTreeUtil
import java.io.File
import java.util.zip.GZIPOutputStream
import org.jetbrains.kotlin.compiler.plugin.*
import org.jetbrains.kotlin.config.CompilerConfiguration
import org.jetbrains.kotlin.diagnostics.DiagnosticReporter
import org.jetbrains.kotlin.fir.*
import org.jetbrains.kotlin.fir.analysis.checkers.MppCheckerKind
import org.jetbrains.kotlin.fir.analysis.checkers.context.CheckerContext
import org.jetbrains.kotlin.fir.analysis.checkers.declaration.*
import org.jetbrains.kotlin.fir.analysis.extensions.FirAdditionalCheckersExtension
import org.jetbrains.kotlin.fir.declarations.*
import org.jetbrains.kotlin.fir.declarations.synthetic.FirSyntheticProperty
import org.jetbrains.kotlin.fir.expressions.*
import org.jetbrains.kotlin.fir.extensions.*
import org.jetbrains.kotlin.fir.references.*
import org.jetbrains.kotlin.fir.resolve.*
import org.jetbrains.kotlin.fir.resolve.providers.symbolProvider
import org.jetbrains.kotlin.fir.scopes.impl.typeAliasConstructorInfo
import org.jetbrains.kotlin.fir.symbols.*
import org.jetbrains.kotlin.fir.symbols.impl.*
import org.jetbrains.kotlin.fir.types.*
import org.jetbrains.kotlin.fir.visitors.FirVisitorVoid
import org.jetbrains.kotlin.lexer.KtTokens
import org.jetbrains.kotlin.name.ClassId
import org.jetbrains.kotlin.psi
import org.jetbrains.kotlin.psi.*
import org.jetbrains.kotlin.psi.psiUtil.parentsWithSelf

val root: String = File(System.getenv("ORACLE_ROOT")).canonicalPath + "/"

data class Site(val path: String, val line: Int, val column: Int)

/** `twin` is the same for an `expect` declaration and its `actual` ones. */
class Target(val place: String, val kind: String, val isLocal: Boolean, val twin: String?)

class Row(val name: String, val role: String, val targets: List<Target>)

val rows = sortedMapOf<Site, Row>(compareBy(Site::path, Site::line, Site::column))
val corpusNames = mutableSetOf<String>()
val twins = mutableMapOf<String, MutableSet<String>>()
val texts = mutableMapOf<PsiFile, Pair<String, List<Int>>>()

fun site(file: PsiFile, offset: Int): Site? {
    val path = file.virtualFile?.path?.takeIf { it.startsWith(root) } ?: return null
    val (text, starts) = texts.getOrPut(file) { file.text.let { it to listOf(0) + Regex("\n").findAll(it).map { it.range.last + 1 } } }
    val line = starts.binarySearch(offset).let { if (it < 0) -it - 2 else it }
    return Site(path.removePrefix(root), line + 1, text.codePointCount(starts[line], offset) + 1)
}

fun isLocal(declaration: PsiElement): Boolean = when (declaration) {
    is KtParameter -> !declaration.hasValOrVar() || isLocal(declaration.parent.parent.parent)
    is KtTypeParameter, is KtDestructuringDeclarationEntry, is PsiParameter -> true
    else -> declaration.parentsWithSelf.drop(1).any {
        it is KtBlockExpression || it is KtObjectLiteralExpression || it is KtWhenExpression || it is KtEnumEntry
    }
}

fun twin(declaration: PsiElement): String? {
    val chain = declaration.parentsWithSelf.filterIsInstance<KtNamedDeclaration>().toList()
    if (chain.none { it.hasModifier(KtTokens.EXPECT_KEYWORD) || it.hasModifier(KtTokens.ACTUAL_KEYWORD) }) return null
    val callable = (declaration as? KtCallableDeclaration)?.takeUnless { it is KtParameter }
    val types = listOfNotNull(callable?.receiverTypeReference) + callable?.valueParameters.orEmpty().map { it.typeReference }
    val names = chain.filter { it !is KtPrimaryConstructor || it == declaration }.map { it.name }
    return "${chain[0].containingKtFile.packageFqName} $names ${declaration is KtFunction} ${types.map { it?.text }}"
}

fun target(declaration: PsiElement): Target? {
    val token = (declaration as? PsiNameIdentifierOwner)?.nameIdentifier?.textOffset ?: declaration.textOffset
    val site = site(declaration.containingFile ?: return null, token) ?: return null
    val isTopLevel = declaration.parent is KtFile
    val kind = when (declaration) {
        is KtEnumEntry -> "field"
        is KtClassOrObject, is KtTypeAlias, is PsiClass, is KtConstructor<*> -> "type"
        is KtFunction, is PsiMethod -> if (isTopLevel) "function" else "method"
        else -> if (isTopLevel) "variable" else "field"
    }
    return Target("${site.path}:${site.line}", kind, isLocal(declaration), twin(declaration))
}

class Uses(val session: FirSession) : FirVisitorVoid() {
    val unresolvedImports = mutableSetOf<String>()

    fun classNamed(id: ClassId?) = id?.let(session.symbolProvider::getClassLikeSymbolByClassId)

    /** The declarations that a symbol stands for. */
    fun written(symbol: FirBasedSymbol<*>): List<FirBasedSymbol<*>> {
        val fir = symbol.fir as? FirCallableDeclaration ?: return listOf(symbol)
        val original = fir.originalIfFakeOverride() ?: fir.delegatedWrapperData?.wrapped
        val alias = (symbol as? FirConstructorSymbol)?.typeAliasConstructorInfo?.typeAliasSymbol
        return when {
            symbol is FirIntersectionCallableSymbol -> symbol.intersections.flatMap(::written)
            fir is FirSyntheticProperty -> listOfNotNull(fir.getter.delegate, fir.setter?.delegate).flatMap { written(it.symbol) }
            alias != null -> listOf(alias)
            original != null -> written(original.symbol)
            fir is FirConstructor -> listOfNotNull(classNamed(fir.returnTypeRef.coneType.classId), symbol)
            fir.origin == FirDeclarationOrigin.SamConstructor ->
                listOfNotNull(classNamed(fir.returnTypeRef.coneType.abbreviatedTypeOrSelf.classId))
            else -> listOf(symbol)
        }
    }

    fun add(token: PsiElement?, role: String, symbols: List<FirBasedSymbol<*>>) {
        val word = (token as? KtSimpleNameExpression)?.getReferencedNameElement() ?: return
        if (word.node.elementType != KtTokens.IDENTIFIER || symbols.isEmpty()) return
        val name = word.text.trim('`')
        val site = site(word.containingFile, word.textOffset + if (name == word.text) 0 else 1) ?: return
        val declarations = symbols.flatMap(::written).mapNotNull { it.source?.psi }.filter { target(it) != null }
        // What the compiler generates, such as `copy` and `it`, has no token. An import may rename what has one.
        val isSpelled = declarations.any { it is PsiMethod || (it as? PsiNamedElement)?.name in names(token, name) }
        if (declarations.isEmpty() || isSpelled) rows.putIfAbsent(site, Row(name, role, declarations.mapNotNull(::target)))
    }

    fun names(token: KtElement, name: String): List<String?> =
        token.containingKtFile.importDirectives.filter { it.aliasName == name }.map { it.importedFqName?.shortName()?.asString() } + name

    fun addClass(token: PsiElement?, role: String, symbol: FirClassLikeSymbol<*>?) {
        val companion = (symbol as? FirRegularClassSymbol)?.fir?.companionObjectSymbol
        add(token, role, listOfNotNull(symbol, companion))
    }

    override fun visitElement(element: FirElement) {
        when (element) {
            is FirImplicitInvokeCall -> keywords(element, element.calleeReference)
            is FirQualifiedAccessExpression -> access(element)
            is FirDelegatedConstructorCall -> keywords(element, element.calleeReference)
            is FirAnnotationCall -> keywords(element, element.calleeReference)
            is FirErrorResolvedQualifier, is FirErrorTypeRef -> {}
            is FirResolvedQualifier -> qualifier(element.source?.psi, element.symbol)
            is FirResolvedTypeRef -> {
                val written = element.source?.psi as? KtTypeReference
                val isSpread = (written?.parent as? KtParameter)?.isVarArg == true
                type(written?.typeElement, element.coneType.let { if (isSpread) it.arrayElementType() ?: it else it })
            }
            is FirResolvedImport -> import(element)
            else -> {}
        }
        element.acceptChildren(this)
    }

    fun resolved(reference: FirReference) = (reference as? FirResolvedNamedReference)?.takeUnless { it.isError() }?.resolvedSymbol

    fun access(access: FirQualifiedAccessExpression) {
        val symbol = resolved(access.calleeReference) ?: return
        val token = access.calleeReference.source?.psi
        // A desugared operator, loop or delegate borrows the source of its operand.
        val name = (token as? KtSimpleNameExpression)?.getReferencedName() ?: return
        if (symbol is FirBackingFieldSymbol || (access.calleeReference as FirNamedReference).name.asString() !in names(token, name)) return
        // Where a dependency is missing, the compiler settles for whatever else has the name.
        if (name in unresolvedImports && access.dispatchReceiver == null && symbol.source?.psi?.let(::isLocal) == false) return
        add(token, if (access is FirFunctionCall) "call" else "ref", listOf(symbol))
        keywords(access, access.calleeReference)
    }

    fun keywords(call: FirElement, callee: FirReference) {
        val functions = listOfNotNull(resolved(callee)).flatMap(::written).filterIsInstance<FirFunctionSymbol<*>>()
        val source = call.source?.psi.let { (it as? KtQualifiedExpression)?.selectorExpression ?: it }
        for (name in (source as? KtCallElement)?.valueArguments.orEmpty().mapNotNull { it.getArgumentName() }) {
            add(name.referenceExpression, "ref", functions.flatMap { it.valueParameterSymbols }.filter { it.name == name.asName })
        }
    }

    fun qualifier(source: PsiElement?, symbol: FirClassLikeSymbol<*>?, role: String = "ref") {
        when (source) {
            is KtDotQualifiedExpression -> {
                qualifier(source.selectorExpression, symbol, role)
                qualifier(source.receiverExpression, classNamed(symbol?.classId?.outerClassId), role)
            }
            is KtCallExpression -> qualifier(source.calleeExpression, symbol, role)
            else -> addClass(source, role, symbol)
        }
    }

    fun type(source: KtTypeElement?, whole: ConeKotlinType?) {
        val type = whole?.lowerBoundIfFlexible()?.abbreviatedTypeOrSelf?.takeUnless { it is ConeErrorType } ?: return
        val arguments = when (source) {
            is KtNullableType -> return type(source.innerType, whole)
            is KtFunctionType -> listOfNotNull(source.receiverTypeReference) + source.parameters.map { it.typeReference } + source.returnTypeReference
            is KtUserType -> source.typeArguments.map { it.typeReference }
            else -> return
        }
        var symbol: FirBasedSymbol<*>? = (type as? ConeLookupTagBasedType)?.lookupTag?.toSymbol(session)
        for (word in generateSequence(source as? KtUserType) { it.qualifier }) {
            add(word.referenceExpression, "ref", listOfNotNull(symbol))
            symbol = classNamed((symbol as? FirClassLikeSymbol<*>)?.classId?.outerClassId)
        }
        if (source is KtUserType || arguments.size == type.typeArguments.size) {
            arguments.zip(type.typeArguments).forEach { (written, argument) -> type(written?.typeElement, argument.type) }
        }
    }

    fun import(import: FirResolvedImport) {
        val path = (import.source?.psi as? KtImportDirective)?.importedReference
        val owner = classNamed(import.resolvedParentClassId)
        val name = import.importedName?.takeUnless { import.isAllUnder } ?: return qualifier(path, owner, "import")
        val (provider, home) = session.symbolProvider to import.packageFqName
        val symbols = if (import.resolvedParentClassId == null) {
            provider.getTopLevelCallableSymbols(home, name) + listOfNotNull(classNamed(ClassId(home, name)))
        } else {
            (owner?.fir as? FirRegularClass)?.declarations.orEmpty().map { it.symbol }
                .filter { ((it as? FirCallableSymbol<*>)?.name ?: (it as? FirClassLikeSymbol<*>)?.name) == name }
        }
        if (symbols.isEmpty() && owner == null) unresolvedImports += name.asString()
        add((path as? KtDotQualifiedExpression)?.selectorExpression ?: path, "import", symbols)
        qualifier((path as? KtDotQualifiedExpression)?.receiverExpression, owner, "import")
    }
}

object Files : FirDeclarationChecker<FirFile>(MppCheckerKind.Common) {
    context(context: CheckerContext, reporter: DiagnosticReporter)
    override fun check(declaration: FirFile) {
        for (named in PsiTreeUtil.findChildrenOfType(declaration.source?.psi, KtNamedDeclaration::class.java)) {
            val target = target(named)?.takeUnless { it.isLocal } ?: continue
            corpusNames += listOfNotNull(named.name)
            target.twin?.let { twins.getOrPut(it, ::sortedSetOf) += target.place }
        }
        declaration.accept(Uses(context.session))
    }
}

fun write() = GZIPOutputStream(File(System.getenv("ORACLE_OUT")).outputStream()).bufferedWriter().use { out ->
    corpusNames += rows.values.filter { row -> row.targets.any { !it.isLocal } }.map { it.name }
    out.write("path\tline\tcolumn\tname\trole\tscope\tkind\ttargets\n")
    for ((site, row) in rows.filterValues { it.name in corpusNames }) {
        val first = row.targets.firstOrNull()
        val scope = if (first == null) "external" else if (first.isLocal) "local" else "corpus"
        val places = row.targets.flatMap { listOf(it.place) + twins[it.twin].orEmpty() }.distinct()
        val kind = first?.kind.takeIf { scope == "corpus" }.orEmpty()
        out.write(listOf(site.path, site.line, site.column, row.name, row.role, scope, kind, places.joinToString("|")).joinToString("\t") + "\n")
    }
}

class Checkers(session: FirSession) : FirAdditionalCheckersExtension(session) {
    override val declarationCheckers = object : DeclarationCheckers() {
        override val fileCheckers = setOf(Files)
    }
}

class KotlinOracle : CompilerPluginRegistrar() {
    override val pluginId = "oracle"
    override val supportsK2 = true

    override fun ExtensionStorage.registerExtensions(configuration: CompilerConfiguration) {
        FirExtensionRegistrarAdapter.registerExtension(object : FirExtensionRegistrar() {
            override fun ExtensionRegistrarContext.configurePlugin() = +::Checkers
        })
        registerDisposable { write() }
    }
}
