//! Links, which lead to whatever the files of the workspace offer under a key.

use crowfly_facts::KeyKind;

use crate::context::Types;
use crate::meaning::Meaning;
use crate::types::Site;

impl<'p> Types<'_, 'p> {
    /// All that is offered under a [key](crowfly_facts::LinkKind::key), in any language. It has no hits if
    /// nothing is.
    pub fn linked(&self, key: &str) -> Meaning<'p> {
        let files = self.project.files_with_key(KeyKind::Offers, key);
        let offers =
            files.iter().flat_map(|&file| self.facts(file).offered(key).map(move |id| Site { file, id }));
        offers.map(|site| self.evaluator().meaning(site)).collect()
    }
}
