//! Names in PHP.

use crate::Naming;

pub(super) static NAMING: Naming = Naming {
    keywords: "abstract and array as bool break callable case catch class clone const continue declare default die do \
        echo else elseif empty enddeclare endfor endforeach endif endswitch endwhile eval exit extends false final \
        finally float fn for foreach function global goto if implements include include_once instanceof insteadof int \
        interface isset iterable list match mixed namespace never new null object or parent print private protected \
        public readonly require require_once return self static string switch this throw trait true try unset use var \
        void while xor yield",
    members_take_keywords: true,
    is_fixed: |name| name.starts_with("__"),
    has_keyword_arguments: true,
    types_name_files: true,
    ..Naming::PLAIN
};
