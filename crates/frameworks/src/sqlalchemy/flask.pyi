from typing import Self

from sqlalchemy import Select
from sqlalchemy.orm import Query, Session

class Model:
    query: Query[Self]

class SQLAlchemy:
    session: Session
    Model: type[Model]
    def select[T](self, entity: type[T], /) -> Select[T]: ...
    def get_or_404[T](self, entity: type[T], key, **options) -> T: ...
    def first_or_404[T](self, statement: Select[T], **options) -> T: ...
    def one_or_404[T](self, statement: Select[T], **options) -> T: ...
