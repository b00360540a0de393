from __markers import members_of

@members_of("settings django")
class LazySettings: ...

settings: LazySettings
