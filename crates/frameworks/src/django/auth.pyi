from __markers import linked
from django.contrib.auth.models import User

# The class that `AUTH_USER_MODEL` names, if the project has that setting.
@linked("model AUTH_USER_MODEL")
def get_user_model() -> type[User]: ...
