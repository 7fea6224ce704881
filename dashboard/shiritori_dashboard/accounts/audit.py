"""Notes in the access log what the signed-in staff member just did."""

from shiritori_dashboard.accounts.access import current_staff
from shiritori_dashboard.accounts.access_log import Access, Deed, log_accesses
from shiritori_dashboard.web.backlog import backlog


def audit(
    action: Deed, subject: str, resident_id: str | None = None, *, staff: str | None = None
) -> None:
    """`subject` is a fixed Japanese phrase, marked with `N_`: never a name or anything typed."""
    staff = staff or current_staff().name
    access = Access(staff=staff, action=action, subject=subject, resident_id=resident_id)
    backlog().add(lambda db: log_accesses(db, [access]))
