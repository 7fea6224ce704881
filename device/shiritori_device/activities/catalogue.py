"""Every activity, by its ID."""

from shiritori_device.activities.course.activity import Course
from shiritori_device.activities.gathering.activity import Gathering
from shiritori_device.activities.naming.activity import Naming
from shiritori_device.activities.proverbs.activity import Proverbs
from shiritori_device.activities.riddles.activity import Riddles
from shiritori_device.activities.shiritori.activity import Shiritori
from shiritori_device.dialogue.activity import Activity

ACTIVITIES: dict[str, Activity] = {
    activity.id: activity
    for activity in (Shiritori(), Riddles(), Proverbs(), Gathering(), Naming(), Course())
}
