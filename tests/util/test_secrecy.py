import pytest

from exporter.util.secrecy import digest, without_url_secrets


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("no URL: a@b?c", "no URL: a@b?c"),
        ("GET https://me:pw@git.example/a.git: 403", "GET https://git.example/a.git: 403"),
        ('Post "https://h:8443/v1?sig=x&e=a@b": EOF', 'Post "https://h:8443/v1": EOF'),
        ("(s3://bucket/key?X-Amz-Signature=x), then", "(s3://bucket/key), then"),
        ("https://token@host/a@b", "https://host/a@b"),
        ("postgres://me:p@ss/w0rd@db:5432/shop", "postgres://db:5432/shop"),
        ("amqp://me:12/ab@broker", "amqp://broker"),
        ("redis://me:what?else@cache/0 is down", "redis://… is down"),
        ("nats://a:b@one:4222,nats://a:b@two:4222", "nats://one:4222,nats://two:4222"),
        ("https://[::1]:443/a?b=c@d", "https://[::1]:443/a"),
        ("docker://me:pw@reg:5000/app@sha256:ab", "docker://reg:5000/app@sha256:ab"),
        ("https://a/?next=https://me:pw@b/", "https://a/"),
        ("'https://me:pw@a' and\nftp://me:pw@b", "'https://a' and\nftp://b"),
    ],
)
def test_a_url_loses_its_user_its_password_and_its_query(text, clean):
    assert without_url_secrets(text) == clean
    assert without_url_secrets(clean) == clean


def test_a_digest_tells_values_apart_whatever_the_order_of_their_keys():
    assert digest({"a": 1, "b": 2}) == digest({"b": 2, "a": 1}) != digest({"a": 1, "b": "2"})
