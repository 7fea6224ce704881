"""Every activity, by its ID."""

from shiritori_device.activities.shiritori.activity import Shiritori
from shiritori_device.dialogue.activity import Activity

ACTIVITIES: dict[str, Activity] = {activity.id: activity for activity in (Shiritori(),)}
