from typing import Awaitable

import sqlalchemy.ext.asyncio as base
from sqlalchemy import ScalarResult, Select

class AsyncSession(base.AsyncSession):
    def exec[T](self, statement: Select[T], **options) -> Awaitable[ScalarResult[T]]: ...
