//! What Lombok reaches by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["lombok"];

pub(super) const CONVENTIONS: &[Convention] = &[Convention::passive(
    LIBRARIES,
    "{Data,Value,Getter,Setter,*Builder,*ArgsConstructor,ToString,EqualsAndHashCode,Accessors,\
         Slf4j,Log*,UtilityClass}",
)];
