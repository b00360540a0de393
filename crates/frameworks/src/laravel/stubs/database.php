<?php
// Eloquent. `__model`, `__row` and `__builder` lead from a receiver to what the strings of a query name.
// `__value` is what a relation or an accessor gives when it is read as a property.

namespace Illuminate\Database\Eloquent {
    use Illuminate\Pagination\LengthAwarePaginator;

    /**
     * @mixin Builder<static>
     * @method static __model()
     * @method static __row()
     * @method Builder<static> __builder()
     * @method Builder<static> newModelQuery()
     * @method Builder<static> newQuery()
     * @method Builder<static> newQueryWithoutScopes()
     * @method Builder<static> on()
     * @method Builder<static> query()
     * @method Builder<static> with()
     * @method Collection<int, static> all()
     * @method static append()
     * @method static fill()
     * @method static forceFill()
     * @method static fresh()
     * @method static load()
     * @method static loadCount()
     * @method static loadMissing()
     * @method static makeHidden()
     * @method static makeVisible()
     * @method static newInstance()
     * @method static refresh()
     * @method static replicate()
     * @method static setAttribute()
     * @method static setHidden()
     * @method static setRelation()
     * @method static setVisible()
     * @method static unsetRelation()
     * @method static unsetRelations()
     * @method static withoutRelations()
     * @method bool delete()
     * @method bool forceDelete()
     * @method bool is()
     * @method bool isDirty()
     * @method bool save()
     * @method bool saveQuietly()
     * @method bool touch()
     * @method bool update()
     * @method bool wasChanged()
     * @method string getKeyName()
     * @method string getMorphClass()
     * @method string getTable()
     * @method string toJson()
     * @method array getAttributes()
     * @method array getHidden()
     * @method array only()
     * @method array toArray()
     * @method mixed getAttribute()
     * @method mixed getKey()
     * @method mixed getOriginal()
     * @method mixed getRelation()
     * @method Relations\MorphTo<Model> morphTo()
     * @property bool $exists
     */
    abstract class Model implements \ArrayAccess, \JsonSerializable, \Illuminate\Contracts\Support\Arrayable {
        /** @template T
         * @param class-string<T> $related
         * @return Relations\BelongsTo<T> */
        function belongsTo($related, ...$more) {}
        /** @template T
         * @param class-string<T> $related
         * @return Relations\BelongsToMany<T> */
        function belongsToMany($related, ...$more) {}
        /** @template T
         * @param class-string<T> $related
         * @return Relations\HasMany<T> */
        function hasMany($related, ...$more) {}
        /** @template T
         * @param class-string<T> $related
         * @return Relations\HasManyThrough<T> */
        function hasManyThrough($related, ...$more) {}
        /** @template T
         * @param class-string<T> $related
         * @return Relations\HasOne<T> */
        function hasOne($related, ...$more) {}
        /** @template T
         * @param class-string<T> $related
         * @return Relations\HasOneThrough<T> */
        function hasOneThrough($related, ...$more) {}
        /** @template T
         * @param class-string<T> $related
         * @return Relations\MorphMany<T> */
        function morphMany($related, ...$more) {}
        /** @template T
         * @param class-string<T> $related
         * @return Relations\MorphOne<T> */
        function morphOne($related, ...$more) {}
        /** @template T
         * @param class-string<T> $related
         * @return Relations\MorphToMany<T> */
        function morphToMany($related, ...$more) {}
        /** @template T
         * @param class-string<T> $related
         * @return Relations\MorphToMany<T> */
        function morphedByMany($related, ...$more) {}
        /** @param callable(static): mixed $callback */
        static function created($callback) {}
        /** @param callable(static): mixed $callback */
        static function creating($callback) {}
        /** @param callable(static): mixed $callback */
        static function deleted($callback) {}
        /** @param callable(static): mixed $callback */
        static function deleting($callback) {}
        /** @param callable(static): mixed $callback */
        static function saved($callback) {}
        /** @param callable(static): mixed $callback */
        static function saving($callback) {}
        /** @param callable(static): mixed $callback */
        static function updated($callback) {}
        /** @param callable(static): mixed $callback */
        static function updating($callback) {}
    }

    /**
     * @template TModel of Model
     * @method TModel __model()
     * @method TModel __row()
     * @method TModel create()
     * @method TModel createOrFirst()
     * @method TModel findOrFail()
     * @method TModel findOrNew()
     * @method TModel first()
     * @method TModel firstOrCreate()
     * @method TModel firstOrFail()
     * @method TModel firstOrNew()
     * @method TModel firstWhere()
     * @method TModel forceCreate()
     * @method TModel getModel()
     * @method TModel make()
     * @method TModel sole()
     * @method TModel updateOrCreate()
     * @method Collection<int, TModel> cursor()
     * @method Collection<int, TModel> findMany()
     * @method Collection<int, TModel> get()
     * @method Collection<int, TModel> hydrate()
     * @method Collection<int, TModel> lazy()
     * @method Collection<int, TModel> lazyById()
     * @method LengthAwarePaginator<int, TModel> cursorPaginate()
     * @method LengthAwarePaginator<int, TModel> paginate()
     * @method LengthAwarePaginator<int, TModel> simplePaginate()
     * @method $this __builder()
     * @method $this addSelect()
     * @method $this clone()
     * @method $this crossJoin()
     * @method $this distinct()
     * @method $this forPage()
     * @method $this from()
     * @method $this has()
     * @method $this inRandomOrder()
     * @method $this latest()
     * @method $this limit()
     * @method $this lockForUpdate()
     * @method $this newQuery()
     * @method $this offset()
     * @method $this oldest()
     * @method $this onlyTrashed()
     * @method $this orHas()
     * @method $this reorder()
     * @method $this scopes()
     * @method $this skip()
     * @method $this take()
     * @method $this union()
     * @method $this unionAll()
     * @method $this with()
     * @method $this withTrashed()
     * @method int avg()
     * @method int count()
     * @method int delete()
     * @method int insert()
     * @method int max()
     * @method int min()
     * @method int sum()
     * @method int update()
     * @method bool doesntExist()
     * @method bool exists()
     * @method \Illuminate\Support\Collection pluck()
     * @method \Illuminate\Database\Query\Builder getQuery()
     * @method \Illuminate\Database\Query\Builder toBase()
     */
    class Builder {
        /** @return TModel|Collection<int, TModel> */
        function find($id, ...$more) {}
        /** @param callable(static): mixed $column
         * @return $this */
        function where($column, ...$more) {}
        /** @param callable(static): mixed $column
         * @return $this */
        function orWhere($column, ...$more) {}
        /** @param callable(static): mixed $column
         * @return $this */
        function whereNot($column, ...$more) {}
        /** @param callable(static): mixed $callback
         * @return $this */
        function when($condition, $callback = null, $otherwise = null) {}
        /** @param callable(static): mixed $callback
         * @return $this */
        function unless($condition, $callback = null, $otherwise = null) {}
        /** @param callable(static): mixed $callback
         * @return $this */
        function tap($callback = null, ...$more) {}
        /** @param callable(Builder): mixed $callback
         * @return $this */
        function whereHas($relation, $callback = null, ...$more) {}
        /** @param callable(Builder): mixed $callback
         * @return $this */
        function orWhereHas($relation, $callback = null, ...$more) {}
        /** @param callable(Builder): mixed $callback
         * @return $this */
        function whereDoesntHave($relation, $callback = null, ...$more) {}
        /** @param callable(Builder): mixed $callback
         * @return $this */
        function withWhereHas($relation, $callback = null, ...$more) {}
        /** @param callable(Collection<int, TModel>): mixed $callback
         * @return bool */
        function chunk($count, $callback, ...$more) {}
        /** @param callable(Collection<int, TModel>): mixed $callback
         * @return bool */
        function chunkById($count, $callback, ...$more) {}
        /** @param callable(TModel): mixed $callback
         * @return bool */
        function each($callback = null, ...$more) {}
    }

    /**
     * @template TKey
     * @template TModel
     * @extends \Illuminate\Support\Collection<TKey, TModel>
     * @method $this append()
     * @method $this fresh()
     * @method $this load()
     * @method $this loadCount()
     * @method $this loadMissing()
     * @method $this makeHidden()
     * @method $this makeVisible()
     * @method TModel find()
     */
    class Collection extends \Illuminate\Support\Collection {}

    /**
     * @method bool restore()
     * @method bool trashed()
     */
    trait SoftDeletes {}
}

namespace Illuminate\Database\Eloquent\Relations {
    use Illuminate\Database\Eloquent\{Builder, Collection, Model};

    /**
     * @template TRelated of Model
     * @mixin Builder<TRelated>
     * @method TRelated getRelated()
     * @method TRelated save()
     * @method Collection<int, TRelated> __value()
     * @method Collection<int, TRelated> createMany()
     * @method Collection<int, TRelated> saveMany()
     * @method Builder<TRelated> getQuery()
     * @method $this as()
     * @method $this latestOfMany()
     * @method $this ofMany()
     * @method $this oldestOfMany()
     * @method $this using()
     * @method $this withDefault()
     * @method $this withPivot()
     * @method $this withTimestamps()
     * @method mixed associate()
     * @method mixed attach()
     * @method mixed detach()
     * @method mixed dissociate()
     * @method mixed sync()
     * @method mixed toggle()
     */
    abstract class Relation {}

    /** @template TRelated of Model
     * @extends Relation<TRelated> */
    class HasMany extends Relation {}

    /** @template TRelated of Model
     * @extends Relation<TRelated> */
    class HasManyThrough extends Relation {}

    /** @template TRelated of Model
     * @extends Relation<TRelated> */
    class BelongsToMany extends Relation {}

    /** @template TRelated of Model
     * @extends Relation<TRelated> */
    class MorphMany extends Relation {}

    /** @template TRelated of Model
     * @extends BelongsToMany<TRelated> */
    class MorphToMany extends BelongsToMany {}

    /** @template TRelated of Model
     * @extends Relation<TRelated>
     * @method TRelated __value() */
    class HasOne extends Relation {}

    /** @template TRelated of Model
     * @extends Relation<TRelated>
     * @method TRelated __value() */
    class HasOneThrough extends Relation {}

    /** @template TRelated of Model
     * @extends Relation<TRelated>
     * @method TRelated __value() */
    class BelongsTo extends Relation {}

    /** @template TRelated of Model
     * @extends Relation<TRelated>
     * @method TRelated __value() */
    class MorphOne extends Relation {}

    /** @template TRelated of Model
     * @extends BelongsTo<TRelated> */
    class MorphTo extends BelongsTo {}

    class Pivot extends Model {}
    class MorphPivot extends Pivot {}
}

namespace Illuminate\Database\Eloquent\Casts {
    /** @template TGet
     * @method TGet __value()
     * @method $this shouldCache() */
    class Attribute {
        /** @template T
         * @param callable(): T $get
         * @return Attribute<T> */
        static function make($get = null, $set = null) {}
        /** @template T
         * @param callable(): T $get
         * @return Attribute<T> */
        static function get($get) {}
    }
}

namespace Illuminate\Database\Eloquent\Factories {
    use Illuminate\Database\Eloquent\{Collection, Model};

    /** @method static Factory<static> factory() */
    trait HasFactory {}

    /**
     * @template TModel of Model
     * @method TModel __model()
     * @method TModel createOne()
     * @method TModel makeOne()
     * @method TModel|Collection<int, TModel> create()
     * @method TModel|Collection<int, TModel> createQuietly()
     * @method TModel|Collection<int, TModel> make()
     * @method Collection<int, TModel> createMany()
     * @method $this afterCreating()
     * @method $this count()
     * @method $this for()
     * @method $this has()
     * @method $this hasAttached()
     * @method $this new()
     * @method $this recycle()
     * @method $this sequence()
     * @method $this state()
     * @method $this times()
     */
    abstract class Factory {}
}

namespace Illuminate\Database\Query {
    /**
     * @method $this addSelect()
     * @method $this distinct()
     * @method $this groupBy()
     * @method $this join()
     * @method $this leftJoin()
     * @method $this limit()
     * @method $this orWhere()
     * @method $this orderBy()
     * @method $this select()
     * @method $this selectRaw()
     * @method $this skip()
     * @method $this take()
     * @method $this where()
     * @method $this whereIn()
     * @method $this whereNotIn()
     * @method $this whereNotNull()
     * @method $this whereNull()
     * @method $this whereRaw()
     * @method \Illuminate\Support\Collection<int, \stdClass> get()
     * @method \stdClass find()
     * @method \stdClass first()
     * @method \Illuminate\Support\Collection pluck()
     */
    class Builder {}
}

namespace Illuminate\Database\Schema {
    /**
     * @method ColumnDefinition bigInteger()
     * @method ColumnDefinition boolean()
     * @method ColumnDefinition dateTime()
     * @method ColumnDefinition foreign()
     * @method ColumnDefinition foreignId()
     * @method ColumnDefinition increments()
     * @method ColumnDefinition integer()
     * @method ColumnDefinition longText()
     * @method ColumnDefinition string()
     * @method ColumnDefinition text()
     * @method ColumnDefinition timestamp()
     * @method ColumnDefinition unsignedInteger()
     */
    class Blueprint {}

    /**
     * @method $this after()
     * @method $this constrained()
     * @method $this default()
     * @method $this index()
     * @method $this nullable()
     * @method $this on()
     * @method $this references()
     * @method $this unique()
     * @method $this unsigned()
     */
    class ColumnDefinition {}
}

namespace Illuminate\Database {
    class Seeder {}
}

namespace Illuminate\Database\Migrations {
    abstract class Migration {}
}
