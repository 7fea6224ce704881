from support.dashboard import (
    admin,
    app,
    carer_client,
    client,
    device,
    page,
    served,
    visitor,
)

__all__ = [
    "admin",
    "app",
    "carer_client",
    "client",
    "device",
    "page",
    "served",
    "visitor",
]
