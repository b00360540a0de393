//! Entity Framework Core: sets, queries, the model builder, and the columns that it maps properties to.

mod columns;
mod strings;

use crowfly_facts::FileFacts;

use crate::stores::Store;
use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["c#"],
    stubs: &[Stub { path: "csharp/libraries/efcore.cs", text: include_str!("efcore.cs") }],
    extend,
    store: Some(Store {
        libraries: &["Microsoft.EntityFrameworkCore"],
        writes: "SaveChanges* ExecuteUpdate* ExecuteDelete* ExecuteSql*",
        reads: "Find FindAsync FirstAsync SingleAsync FirstOrDefaultAsync SingleOrDefaultAsync ToListAsync ToArrayAsync AnyAsync CountAsync LongCountAsync FromSql*",
    }),
    ..Framework::EMPTY
};

/// A global using may import its names, so a file is told by these.
const SIGNS: &str = "Column DbSet EF EntityTypeBuilder Entry ForeignKey Include Index InverseProperty ModelBuilder NotMapped Table";

fn extend(_path: &str, facts: FileFacts) -> FileFacts {
    if !SIGNS.split(' ').any(|it| facts.has_name(it)) {
        return facts;
    }
    let (mappings, paths) = (columns::read(&facts), strings::read(&facts));
    let mut out = facts.reopen();
    mappings.relate(&mut out);
    paths.into_iter().for_each(|it| it.refer(&mut out));
    out.finish()
}
