"""What the web process counts and times, for Prometheus."""

from prometheus_client import CollectorRegistry, Counter, Histogram


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        self._requests = Counter(
            "ragq_requests", "Requests", ["route", "status"], registry=registry
        )
        self._request_seconds = Histogram(
            "ragq_request_seconds", "Time to reply", ["route"], registry=registry
        )
        self.first_token = Histogram("ragq_first_token_seconds", "Wait in chat", registry=registry)

    def observe_request(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._request_seconds.labels(route).observe(seconds)
