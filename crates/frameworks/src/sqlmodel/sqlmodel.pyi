from typing import Any, Self

import sqlalchemy.orm as orm
from __markers import FieldPath
from pydantic import BaseModel
from sqlalchemy import ScalarResult, Select, delete, insert, select, update

class SQLModel(BaseModel):
    @classmethod
    def model_validate(cls, obj: Any, *, update: FieldPath[Self] = None, **options) -> Self: ...
    def sqlmodel_update(self, obj: FieldPath[Self], *, update: FieldPath[Self] = None) -> Self: ...

class Session(orm.Session):
    def exec[T](self, statement: Select[T], **options) -> ScalarResult[T]: ...
