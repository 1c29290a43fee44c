from django.urls import path

from recurrence.calendar import feed

urlpatterns = [path("calendar/<slug:secret>.ics", feed, name="calendar")]
