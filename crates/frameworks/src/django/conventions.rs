//! What Django reaches by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["django"];

pub(super) const CONVENTIONS: &[Convention] = &[
    Convention::exports(
        LIBRARIES,
        "{*urls*.py,urls/*.py}",
        "{urlpatterns,app_name,handler40[034],handler500}",
    ),
    Convention::exports(LIBRARIES, "{*settings*.py,*settings*/**/*.py}", "[A-Z]*"),
    Convention::exports(LIBRARIES, "{wsgi,asgi}.py", "*"),
    Convention::exports(LIBRARIES, "management/commands/*.py", "Command"),
    Convention::exports(LIBRARIES, "templatetags/*.py", "register"),
    Convention::exports(LIBRARIES, "__init__.py", "default_app_config"),
    Convention::exports(LIBRARIES, "formats.py", "[A-Z]*"),
    Convention::subtypes(LIBRARIES, "{AppConfig,*Command,Migration,Model,Abstract*User}"),
    // Middleware, backends of authentication, path converters, routers of databases, validators of passwords.
    Convention::members(
        LIBRARIES,
        "*.py",
        "{process_view,process_exception,process_template_response,sync_capable,async_capable,\
         authenticate,aauthenticate,get_user,aget_user,has_perm,has_module_perms,\
         get_*_permissions,regex,to_python,to_url,db_for_read,db_for_write,allow_relation,\
         allow_migrate,validate,get_help_text,password_changed,deconstruct}",
    ),
];
