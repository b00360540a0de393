//! The parts of tree-sitter's Go grammar that lowering tells apart.

crate::syntax::grammar! {
    language: tree_sitter_go::LANGUAGE,
    nodes: [
        ArrayType, AssignmentStatement, BinaryExpression, Block, CallExpression, ChannelType,
        CommunicationCase, CompositeLiteral, ConstDeclaration, ConstSpec, DecStatement, DefaultCase, Dot,
        ExpressionCase, ExpressionList, ExpressionSwitchStatement, False, FieldDeclaration, FieldIdentifier, FloatLiteral, ForStatement,
        FuncLiteral, FunctionDeclaration, FunctionType, GenericType, Identifier, IfStatement,
        ImaginaryLiteral, ImplicitLengthArrayType, ImportSpec, IncStatement, IndexExpression, IntLiteral,
        InterfaceType, InterpretedStringLiteral, Iota, KeyedElement, LabelName,
        LiteralElement, LiteralValue, MapType, MethodDeclaration, MethodElem, NegatedType, Nil, PackageClause,
        PackageIdentifier, ParameterList, ParenthesizedExpression, ParenthesizedType, PointerType,
        QualifiedType, RangeClause, RawStringLiteral, ReceiveStatement, RuneLiteral, SelectorExpression,
        ShortVarDeclaration, SliceExpression, SliceType, StructType, True, TypeAlias,
        TypeAssertionExpression, TypeConstraint, TypeConversionExpression, TypeDeclaration,
        TypeElem, TypeIdentifier, TypeInstantiationExpression, TypeSwitchStatement,
        UnaryExpression, VarDeclaration, VarSpec, VarSpecList, VariadicArgument,
        VariadicParameterDeclaration,
    ],
    tokens: [
        Declare = ":=", Receive = "<-", Open = "(", And = "&&", Or = "||", Equal = "==", NotEqual = "!=",
        Less = "<", LessOrEqual = "<=", Greater = ">", GreaterOrEqual = ">=", ShiftLeft = "<<",
        ShiftRight = ">>", Plus = "+", Address = "&",
    ],
    fields: [
        Alias, Arguments, Body, Element, Field, Function, Index, Initializer, Key, Label, Left, Length, Name,
        Operand, Operator, Package, Parameters, Path, Receiver, Result, Right, Tag, Type, TypeArguments,
        TypeParameters, Value,
    ],
}
