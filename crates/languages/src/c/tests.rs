use super::FAMILY;

#[test]
fn preludes_parse() {
    for (path, text) in FAMILY.preludes {
        assert_eq!((FAMILY.lower)(path, text).problems, [], "{path}");
    }
}
