import runpy
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.core.cache import cache
from redis import Redis, RedisError

from compliance_site.settings import sign_in as sign_in_settings
from compliance_site.sign_in.redis_cache import RedisOrDisk
from tests.people.conftest import sign_in, signed_in, with_password
from tests.smtp import free_port


@pytest.fixture
def redis(settings, monkeypatch, tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as server:
        client = Redis("127.0.0.1", port)
        while server.poll() is None:
            with suppress(RedisError):
                client.ping()
                break
            time.sleep(0.02)
        monkeypatch.setattr(RedisOrDisk, "retry_at", 0.0)
        monkeypatch.setenv("BROKER_URL", f"redis://127.0.0.1:{port}/0")
        settings.CACHES = runpy.run_path(sign_in_settings.__file__)["CACHES"]
        yield client, server
        server.terminate()


def test_attempts_are_counted_in_redis(client, admin, redis):
    sign_in(client, admin.user, "wrong")

    assert redis[0].keys("duecourse:*login_failed*")


def test_people_sign_in_and_attempts_are_limited_while_redis_is_down(client, admin, engineer, redis):
    redis[1].terminate()
    redis[1].wait()
    for _ in range(5):
        sign_in(client, admin.user, "wrong")

    sign_in(client, with_password(admin).user)
    assert not signed_in(client)
    sign_in(client, with_password(engineer).user)
    assert signed_in(client)


def test_only_one_of_many_gets_a_lock_on_disk():
    with ThreadPoolExecutor(8) as pool:
        taken = list(pool.map(lambda number: cache.add(f"lock-{number // 8}", True), range(80)))

    assert sum(taken) == 10
