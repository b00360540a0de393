//! The parts of the grammar that lowering looks at.

crate::syntax::grammar! {
    language: tree_sitter_rust::LANGUAGE,
    nodes: [
        AbstractType, ArrayExpression, ArrayType, AssignmentExpression, AssociatedType, AsyncBlock, AttributeItem,
        AwaitExpression, BaseFieldInitializer, BinaryExpression, Block, BooleanLiteral, BoundedType, BracketedType, BreakExpression,
        CallExpression, CapturedPattern, CharLiteral, ClosureExpression, CompoundAssignmentExpr, ConstBlock, ConstItem,
        ConstParameter, ContinueExpression, Crate, DynamicType, ElseClause, EnumItem, EnumVariant, ExpressionStatement,
        ExternCrateDeclaration, FieldDeclaration, FieldDeclarationList, FieldExpression, FieldIdentifier, FieldInitializer, FieldPattern,
        FloatLiteral, ForExpression, ForeignModItem, FunctionItem, FunctionModifiers, FunctionSignatureItem,
        FunctionType, GenericFunction, GenericType, GenericTypeWithTurbofish, HigherRankedTraitBound, Identifier,
        IfExpression, ImplItem, IndexExpression, InnerAttributeItem, IntegerLiteral, Label, LetCondition,
        LetDeclaration, Lifetime, MacroDefinition, MacroInvocation, MacroRule, MatchArm, MatchExpression, Metavariable,
        ModItem, MutableSpecifier, NeverType, OrPattern, OrderedFieldDeclarationList, Parameter,
        ParenthesizedExpression, PointerType, PrimitiveType, QualifiedType, RangeExpression, RangePattern,
        RawStringLiteral, ReferenceExpression, ReferenceType, RemainingFieldPattern, ReturnExpression, ScopedIdentifier,
        ScopedTypeIdentifier, ScopedUseList, SelfParameter, ShorthandFieldInitializer, SlicePattern, StaticItem,
        StringLiteral, StructExpression, StructItem, StructPattern, Super, TokenRepetition, TokenTree, TraitBounds,
        TraitItem, TryExpression, TupleExpression, TuplePattern, TupleStructPattern, TupleType, TypeBinding,
        TypeCastExpression, TypeIdentifier, TypeItem, TypeParameter, UnaryExpression, UnionItem, UnitExpression,
        UnitType, UnsafeBlock, UseAsClause, UseDeclaration, UseList, UseWildcard, VisibilityModifier, WhereClause,
        WhileExpression,
    ],
    tokens: [Async = "async", Comma = ",", Semicolon = ";", Underscore = "_"],
    fields: [
        Alias, Alternative, Argument, Arguments, Body, Bounds, Condition, Consequence, DefaultType, Element, Field,
        Function, Left, Length, List, Macro, Name, Parameters, Path, Pattern, ReturnType, Right, Trait, Type,
        TypeArguments, TypeParameters, Value,
    ],
}
