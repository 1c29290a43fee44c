from rest_framework import mixins, serializers, viewsets

from core.projects.endpoints import route
from scans.feeds.syncing import is_stale
from scans.models.feeds import Feed
from scans.wording import say


class FeedSerializer(serializers.ModelSerializer[Feed]):
    loaded = serializers.SerializerMethodField()
    stale = serializers.SerializerMethodField()
    problems = serializers.SerializerMethodField()

    class Meta:
        model = Feed
        fields = ["name", "loaded", "stale", "as_of", "last_success_at", "problems"]

    def get_loaded(self, feed: Feed) -> bool:
        return feed.first_load is not None

    def get_stale(self, feed: Feed) -> bool:
        return is_stale(feed)

    def get_problems(self, feed: Feed) -> list[str]:
        return [say(problem) for problem in feed.problems]


@route("feeds")
class FeedEndpoint(mixins.ListModelMixin, viewsets.GenericViewSet[Feed]):
    """How fresh the advisories are."""

    queryset = Feed.objects.order_by("name")
    serializer_class = FeedSerializer
    filter_backends = []
