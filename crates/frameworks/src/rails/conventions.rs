//! What Rails reaches by convention.

use crate::conventions::Convention;

pub(super) const CONVENTIONS: &[Convention] = &[
    Convention::exports(
        &[],
        "{app,lib}/**/*.rb",
        "*{Controller,Helper,Validator,Policy,Serializer,Decorator,Mailbox,Channel,Generator,Preview}",
    ),
    Convention::exports(&[], "{config/**/*.rb,bin/{rails,rake}}", "[A-Z]*"),
    Convention::members(
        &[],
        "*.rb",
        "{ClassMethods,*Controller,*Helper,*Validator,*Policy,*Serializer,*Generator,Application,Engine,Railtie}",
    ),
    Convention::members(
        &[],
        "*.rb",
        "{perform,call,to_param,to_partial_path,to_model,to_key,as_json,serializable_hash,cache_key,persisted[?],\
         table_name_prefix,default_url_options,validate,validate_each,matches[?],delivering_email,delivered_email,\
         {before,after,around}_{save,create,update,destroy,validation,commit}}",
    ),
    // An initializer mostly reopens a library's classes.
    Convention::members(&[], "config/**/*.rb", "*"),
    Convention::members(&[], "app/policies/**/*.rb", "{*[?],resolve,Scope}"),
];
