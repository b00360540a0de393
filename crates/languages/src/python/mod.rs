//! Not written yet.

pub(crate) static FAMILY: crate::Family = crate::Family {
    languages: &[],
    lower: |_, _| crowfly_facts::FileFacts::default(),
    rules: || unimplemented!(),
    preludes: &[],
};
