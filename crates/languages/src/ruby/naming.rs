//! Names in Ruby.

use heck::ToSnakeCase;

use crate::{Naming, lists};

pub(super) static NAMING: Naming = Naming {
    keywords: "BEGIN END __ENCODING__ __FILE__ __LINE__ alias and begin break case class def defined? do else \
               elsif end ensure false for if in module next nil not or redo rescue retry return self super then \
               true undef unless until when while yield",
    more_letters: "?!",
    is_fixed: is_hook,
    has_keyword_arguments: true,
    // Zeitwerk, "File structure". Rails gives it the folders of `app`.
    autoloaded_stem: |path, name| {
        let is_autoloaded = path.ends_with(".rb") && path.split('/').any(|it| it == "app");
        (is_autoloaded && name.starts_with(char::is_uppercase)).then(|| name.to_snake_case())
    },
    ..Naming::PLAIN
};

/// Whether Ruby or its standard library calls a method of this name by itself.
pub(super) fn is_hook(name: &str) -> bool {
    lists(
        "initialize initialize_copy initialize_dup initialize_clone method_missing respond_to_missing? \
         const_missing const_added included extended prepended inherited append_features method_added \
         singleton_method_added to_s to_str to_a to_ary to_h to_hash to_int to_proc to_io to_path to_json inspect \
         pretty_print hash eql? each coerce succ deconstruct deconstruct_keys marshal_dump marshal_load _dump \
         _load encode_with init_with",
        name,
    )
}
