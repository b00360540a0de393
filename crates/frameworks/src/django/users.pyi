from typing import Any, Self

from __markers import FieldPath
from django.db.models import Manager, Model

class BaseUserManager[T](Manager[T]): ...

class UserManager[T](BaseUserManager[T]):
    def create_user(self, *credentials, **values: FieldPath[T]) -> T: ...
    def create_superuser(self, *credentials, **values: FieldPath[T]) -> T: ...

class AbstractBaseUser(Model):
    password: str
    last_login: Any

class PermissionsMixin(Model):
    is_superuser: bool
    groups: Manager[Group]
    user_permissions: Manager[Permission]

class AbstractUser(AbstractBaseUser, PermissionsMixin):
    objects: UserManager[Self]
    username: str
    first_name: str
    last_name: str
    email: str
    is_staff: bool
    is_active: bool
    date_joined: Any

class User(AbstractUser): ...

class Group(Model):
    name: str

class Permission(Model):
    name: str
    codename: str
