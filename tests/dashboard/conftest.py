from support.dashboard import admin, app, carer_client, client, page, served, settings, visitor

__all__ = ["admin", "app", "carer_client", "client", "page", "served", "settings", "visitor"]
