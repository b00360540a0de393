//! What GORM reaches by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["gorm.io/gorm", "github.com/jinzhu/gorm"];

pub(super) const CONVENTIONS: &[Convention] = &[Convention::members(
    LIBRARIES,
    "*.go",
    "{TableName,BeforeSave,AfterSave,BeforeCreate,AfterCreate,BeforeUpdate,AfterUpdate,\
         BeforeDelete,AfterDelete,AfterFind,Gorm*}",
)];
