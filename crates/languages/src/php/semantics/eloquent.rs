//! What Eloquent's magic methods answer: <https://laravel.com/docs/eloquent>.
//!
//! The framework's step has given each class generated members, whose names start with a word and a space:
//! `scope paid` for `scopePaid`, `attribute net_price` for an accessor, `cast state` for a cast. They count only
//! here, where the receiver is known to inherit from one of the stubs.

use crowfly_facts::{Flags, KeyKind, Kind, Namespaces, RelationKind, Role};
use crowfly_resolve::semantics::{Access, Bindings, Defined, Hit, Meaning, Reach, Signature, Type};
use crowfly_resolve::{Evidence, Symbol};
use rustc_hash::FxHashSet;

use super::Php;

const ELOQUENT: &str = "Illuminate.Database.Eloquent";
const RELATIONS: &str = "Illuminate.Database.Eloquent.Relations";
const FACTORIES: &str = "Illuminate.Database.Eloquent.Factories";
/// How the names start of the builder's methods that give the builder, which the stub does not all list.
const CLAUSES: [&str; 12] = [
    "where",
    "orWhere",
    "orderBy",
    "groupBy",
    "having",
    "orHaving",
    "select",
    "join",
    "leftJoin",
    "rightJoin",
    "with",
    "doesntHave",
];

impl<'p> Php<'_, 'p> {
    /// None if the class is none of Eloquent's.
    pub(super) fn eloquent_member(
        &self,
        instance: &Type<'p>,
        class: Symbol,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Option<Meaning<'p>> {
        let argument = |namespace, base| {
            let base = self.stubbed_ancestor(class, namespace, base)?;
            Some(
                self.complete(base, &self.upcast(instance, base)?)
                    .get(*self.type_parameters(base).first()?)?
                    .clone(),
            )
        };
        if namespaces == Namespaces::FIELD {
            return self.is_model(class).then(|| self.attribute(instance, class, name));
        }
        if let Some(model) = argument(ELOQUENT, "Builder") {
            return Some(self.builder_member(instance, &model, name));
        }
        if self.stubbed_ancestor(class, RELATIONS, "Relation").is_some() {
            // A relation stays itself where its builder would.
            return Some(self.received_by(self.lookup(&self.mixin(instance)?, name, namespaces), instance));
        }
        let model = self.class_behind(&argument(FACTORIES, "Factory")?)?;
        Some(self.received_by(self.member(&self.factory_of(model)?, name, namespaces).if_found()?, instance))
    }

    fn is_model(&self, class: Symbol) -> bool {
        self.stubbed_ancestor(class, ELOQUENT, "Model").is_some()
    }

    fn generated(&self, class: Symbol, word: &str, name: &str) -> Vec<Symbol> {
        let (name, mro) = (format!("{word} {name}"), self.mro(class));
        let all = mro.ancestors.iter().flat_map(|it| self.own_members(it.holder, &name, Namespaces::all()));
        // A getter and a setter may come from different classes. Of each, the nearest counts.
        let mut seen = FxHashSet::default();
        all.filter(|&it| seen.insert(self.name(self.written(it)))).collect()
    }

    fn reached(&self, places: Vec<Symbol>, receiver: &Type<'p>) -> Meaning<'p> {
        let bindings = Bindings::from_iter(
            places.iter().filter_map(|&it| Some((self.member_of(it)?, receiver.clone()))),
        );
        Hit::Defined(Defined { places: places.into(), bindings, access: Access::Instance }).into()
    }

    /// A scope of the model, a method of its own kind of builder, or a clause.
    fn builder_member(&self, builder: &Type<'p>, models: &Type<'p>, name: &'p str) -> Meaning<'p> {
        let of_model = |model: &Type<'p>| {
            let Some(class) = self.class_behind(model) else { return Meaning::unknown(name) };
            let scopes = self.generated(class, "scope", name);
            let own_builder = || {
                self.nearest(class, "newEloquentBuilder", Namespaces::METHOD)?;
                self.member(&self.called(model, "newEloquentBuilder"), name, Namespaces::METHOD).if_found()
            };
            match scopes.is_empty() {
                false => self.reached(scopes, builder),
                true => own_builder()
                    .unwrap_or_else(|| Hit::Missing { class, name, has_foreign_base: true }.into()),
            }
        };
        let found: Meaning = models.arms().iter().map(of_model).collect();
        let is_clause = !found.is_found()
            && CLAUSES.iter().any(|it| name.starts_with(it))
            && self.eloquent_candidates(name, Namespaces::METHOD, None).is_empty()
            && self.candidates(name, Namespaces::METHOD, Reach::Member).is_empty();
        if is_clause { self.member(builder, "where", Namespaces::METHOD) } else { found }
    }

    /// `App\Models\Shop\Order` has `Database\Factories\Shop\OrderFactory`, unless it names another.
    fn factory_of(&self, model: Symbol) -> Option<Type<'p>> {
        if self.nearest(model, "newFactory", Namespaces::METHOD).is_some() {
            return Some(self.called(&self.self_type(model), "newFactory"));
        }
        let name = format!("{}Factory", self.name(model));
        let named =
            self.files_with_key(KeyKind::Defines, &name).into_iter().flat_map(|it| self.named(it, &name));
        match Vec::from_iter(named.filter(|&it| self.stubbed_ancestor(it, FACTORIES, "Factory").is_some()))[..]
        {
            [only] => Some(self.self_type(only)),
            _ => None,
        }
    }

    /// An accessor or a relation, and the column of the name.
    fn attribute(&self, instance: &Type<'p>, class: Symbol, name: &'p str) -> Meaning<'p> {
        let (mut places, mut evidence) = (self.generated(class, "attribute", name), Evidence::Proven);
        places.extend(self.generated(class, "cast", name));
        let columns = self.table_of(class).map(|it| self.columns_named(it, name)).unwrap_or_default();
        if let Some(method) =
            self.nearest(class, name, Namespaces::METHOD).filter(|_| places.is_empty() && columns.is_empty())
        {
            match self.may_be_relation(method) {
                Some(true) => places.push(method),
                None => (places, evidence) = (vec![method], Evidence::Inferred),
                Some(false) => {}
            }
        }
        places.extend(columns);
        if places.iter().all(|&it| self.name(it).starts_with("cast ")) {
            // Without its migration, a cast still says what the attribute holds.
            let missing = Meaning::from(Hit::Missing { class, name, has_foreign_base: true });
            return if places.is_empty() { missing } else { Hit::Unnamed(self.cast_value(places[0])).into() };
        }
        Meaning { evidence, ..self.reached(places, instance) }
    }

    /// A relation's method and the `@property` that its class has for it, which are one symbol.
    pub(super) fn documented_relation(&self, class: Symbol, name: &str) -> Vec<Symbol> {
        let own = |namespaces| self.own_members(class, name, namespaces).first().copied();
        let Some(property) = own(Namespaces::FIELD).filter(|&it| self.has_flag(it, Flags::FORWARD)) else {
            return Vec::new();
        };
        let method = own(Namespaces::METHOD).filter(|&it| self.may_be_relation(it) == Some(true));
        method.map_or_else(Vec::new, |it| vec![it, property])
    }

    /// None if the method's result is not known.
    fn may_be_relation(&self, method: Symbol) -> Option<bool> {
        let signature = Signature::of(method);
        let needs_argument =
            self.parameters(&signature).any(|it| !self.has_flag(it, Flags::OPTIONAL | Flags::VARIADIC));
        if needs_argument || !self.is_ours(method) || self.has_flag(method, Flags::STATIC | Flags::FORWARD) {
            return Some(false);
        }
        let result = self.result_of(&signature);
        let is_relation = |it: &Type<'p>| {
            self.class_behind(it).is_some_and(|it| self.stubbed_ancestor(it, RELATIONS, "Relation").is_some())
        };
        let is_unknown = |it: &Type<'p>| matches!(it, Type::Unknown | Type::Foreign(_));
        if result.arms().iter().any(is_relation) {
            Some(true)
        } else {
            (!result.arms().iter().any(is_unknown)).then_some(false)
        }
    }

    /// The places of a model's table: the one that it or a base names, or else that of its own name.
    fn table_of(&self, class: Symbol) -> Option<Vec<Symbol>> {
        let namer = self
            .nearest(class, "table", Namespaces::FIELD)
            .and_then(|it| self.member_of(it))
            .unwrap_or(class);
        let facts = self.facts(namer.file);
        let is_own = |subject| facts[subject] == crowfly_facts::Expr::Definition(namer.id);
        let relation =
            facts.relations.iter().find(|it| it.kind == RelationKind::Column && is_own(it.subject))?;
        let places = Vec::from_iter(self.meaning(namer.site(relation.relative)).places());
        (!places.is_empty()).then_some(places)
    }

    /// The value of a property, which may be a method that Eloquent calls for it.
    pub(super) fn property_value(&self, meaning: &Meaning<'p>) -> Type<'p> {
        let is_magic =
            |it: &Defined<'p>| self.definition(it.symbol()).kind != Kind::Field || it.places.len() > 1;
        if meaning.evidence == Evidence::Guessed || !meaning.defined().any(is_magic) {
            return self.value_of(meaning);
        }
        Type::union(meaning.hits.iter().map(|hit| match hit {
            Hit::Defined(defined) if is_magic(defined) => self.attribute_value(defined),
            _ => self.value_of(&hit.clone().into()),
        }))
    }

    /// A docblock says most, unless it is bare.
    fn attribute_value(&self, defined: &Defined<'p>) -> Type<'p> {
        let of_place = |place: Symbol| {
            let (written, bindings) = (self.written(place), defined.bindings.clone());
            match self.definition(written).kind {
                _ if self.name(place).starts_with("cast ") => self.cast_value(place),
                Kind::Method if self.name(written).starts_with("set") && written != place => Type::Unknown,
                Kind::Method => {
                    let result = self.result_of(&Signature::new(written, bindings));
                    let is_plain = self.name(written).ends_with("Attribute") && written != place;
                    if is_plain { result } else { self.called(&result, "__value") }
                }
                _ => self.value_of(
                    &Hit::Defined(Defined { places: [place].into_iter().collect(), ..defined.clone() })
                        .into(),
                ),
            }
        };
        let (documented, others): (Vec<Symbol>, Vec<Symbol>) =
            defined.places.iter().partition(|&&it| self.has_flag(it, Flags::FORWARD));
        let declared = documented.first().map_or(Type::Unknown, |&it| of_place(it));
        if !self.says_little(&declared) {
            return declared;
        }
        self.refined(
            &declared,
            &others.into_iter().map(of_place).find(|it| !it.is_vague()).unwrap_or(Type::Unknown),
        )
    }

    /// A cast names an enum, a date, or a class whose `get` makes the value.
    fn cast_value(&self, cast: Symbol) -> Type<'p> {
        match self.value_of(&Meaning::of([cast])) {
            named @ Type::Instance(class, _) if self.definition(class).kind == Kind::Enum => named,
            Type::Foreign(date) if date.name == "Carbon" => Type::Foreign(date),
            caster => self.called(&caster, "get"),
        }
    }

    /// Reading an attribute runs no mutator, and writing one no accessor.
    pub(super) fn accessors_for(&self, role: Role, mut meaning: Meaning<'p>) -> Meaning<'p> {
        let unused = if role == Role::Write { "get" } else { "set" };
        let is_unused = |it: Symbol| {
            let method = self.name(self.written(it));
            self.name(it).starts_with("attribute ")
                && method.starts_with(unused)
                && method.ends_with("Attribute")
        };
        for hit in &mut meaning.hits {
            if let Hit::Defined(defined) = hit {
                defined.places.retain(|it| !is_unused(*it));
                if defined.places.is_empty() {
                    *hit = Hit::Unnamed(Type::Null);
                }
            }
        }
        meaning
    }

    /// The scopes, accessors, relations and columns that a name may stand for on a subtype of `class`, or on anything.
    pub(super) fn eloquent_candidates(
        &self,
        name: &'p str,
        namespaces: Namespaces,
        class: Option<Symbol>,
    ) -> Vec<Symbol> {
        let generated = match namespaces {
            _ if class.is_some_and(|it| !self.is_model(it) && !self.is_contract(&self.self_type(it))) => {
                return Vec::new();
            }
            Namespaces::METHOD => format!("scope {name}"),
            Namespaces::FIELD => format!("attribute {name}"),
            _ => return Vec::new(),
        };
        let may_be_model = |member: Symbol| {
            self.member_of(member).is_some_and(|holder| {
                self.definition(holder).kind == Kind::Trait
                    || self.is_model(holder) && class.is_none_or(|it| self.inherits(holder, it))
            })
        };
        let files = self.files_with_key(KeyKind::Defines, &generated).into_iter();
        let mut found =
            Vec::from_iter(files.flat_map(|it| self.named(it, &generated)).map(|it| self.written(it)));
        found.retain(|&it| may_be_model(it));
        if namespaces == Namespaces::FIELD {
            let methods = self.candidates(name, Namespaces::METHOD, Reach::Member);
            let is_relation = |it: Symbol| may_be_model(it) && self.may_be_relation(it) != Some(false);
            found.extend(methods.iter().filter(|&&it| self.ask(|| is_relation(it)).unwrap_or(true)));
            if class.is_some_and(|it| self.is_model(it) && self.table_of(it).is_none()) {
                let named = self.candidates(name, namespaces, Reach::Member);
                found.extend(named.iter().filter(|&&it| self.definition(it).kind == Kind::Column));
            }
        }
        found
    }
}
