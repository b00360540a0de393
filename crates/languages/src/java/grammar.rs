//! The parts of tree-sitter's Java grammar that lowering tells apart.

crate::syntax::grammar! {
    language: tree_sitter_java_orchard::LANGUAGE,
    nodes: [
        AnnotatedType, Annotation, AnnotationTypeDeclaration, AnnotationTypeElementDeclaration, ArrayAccess,
        ArrayCreationExpression, ArrayInitializer, ArrayType, AssignmentExpression, Asterisk,
        BinaryExpression, BinaryIntegerLiteral, Block, BooleanType, BreakStatement, CastExpression,
        CatchClause, CatchFormalParameter, CatchType, CharacterLiteral, ClassBody, ClassDeclaration,
        ClassLiteral, CompactConstructorDeclaration, ConstantDeclaration, ConstructorBody,
        ConstructorDeclaration, ContinueStatement, DecimalFloatingPointLiteral, DecimalIntegerLiteral,
        Dimensions, DimensionsExpr, ElementValueArrayInitializer, ElementValuePair, EnhancedForStatement, EnumBodyDeclarations,
        EnumConstant, EnumDeclaration, ExplicitConstructorInvocation, ExportsModuleDirective, ExpressionStatement, ExtendsInterfaces,
        False, FieldAccess, FieldDeclaration, FloatingPointType, ForStatement, FormalParameter, GenericType,
        HexFloatingPointLiteral, HexIntegerLiteral, Identifier, IfStatement, ImportDeclaration,
        InstanceofExpression, IntegralType, InterfaceDeclaration, LabeledStatement, LambdaExpression,
        LocalVariableDeclaration, MarkerAnnotation, MethodDeclaration, MethodInvocation, MethodReference,
        Modifier, Modifiers, ModuleDeclaration, NullLiteral, ObjectCreationExpression, OctalIntegerLiteral,
        PackageDeclaration, ParenthesizedExpression, Permits, ProvidesModuleDirective, RecordDeclaration,
        RecordPattern, RecordPatternComponent, RequiresModifier, Resource, ReturnStatement, ScopedIdentifier,
        ScopedTypeIdentifier, SpreadParameter, StringLiteral, Super, SuperInterfaces, Superclass,
        SwitchExpression, SwitchLabel, SwitchRule, TernaryExpression, This, ThrowStatement, Throws, True,
        TryWithResourcesStatement, TypeArguments, TypeBound, TypeIdentifier, TypePattern, UnaryExpression,
        UpdateExpression, UsesModuleDirective, VariableDeclarator, Visibility, VoidType, WhileStatement, Wildcard,
        YieldStatement,
    ],
    tokens: [
        Abstract = "abstract", Default = "default", Final = "final", Module = "module", New = "new", Private = "private", Protected = "protected", Public = "public", Static = "static",
        And = "&&", Or = "||", Not = "!", Plus = "+", Equal = "==", NotEqual = "!=", Less = "<",
        LessOrEqual = "<=", Greater = ">", GreaterOrEqual = ">=", ShiftLeft = "<<", ShiftRight = ">>",
        UnsignedShiftRight = ">>>",
    ],
    fields: [
        Alternative, Arguments, Array, Body, Condition, Consequence, Constructor, Declarator, Dimensions,
        Element, Field, Index, Key, Left, Name, Object, Operand, Operator, Parameters, Pattern, Right, Type,
        TypeArguments, TypeParameters, Value,
    ],
}
