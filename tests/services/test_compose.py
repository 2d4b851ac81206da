"""No Docker engine is used: the file is checked, and `deployment` starts its commands."""

from tests.services.compose import compose_config, compose_services
from tests.support.installation import REPOSITORY


def test_it_refuses_to_start_without_a_password_of_your_own():
    result = compose_config()
    assert result.returncode != 0
    assert "Put a password for the database in .env" in result.stderr


def test_every_service_is_checked_and_none_is_root():
    image_user = [line for line in (REPOSITORY / "Dockerfile").open() if line.startswith("USER")]
    assert image_user == ["USER weldweb\n"]
    for name, service in compose_services().items():
        assert service["healthcheck"]["test"][0] == "CMD", name
        assert service.get("user", service["image"]) in ("weldweb", "postgres", "redis"), name


def test_only_the_web_server_is_published_and_only_on_loopback():
    published = {
        name: [port["host_ip"] for port in service["ports"]]
        for name, service in compose_services().items()
        if "ports" in service
    }
    assert published == {"web": ["127.0.0.1"]}


def test_the_gpu_worker_is_the_training_worker_with_a_card():
    gpu, plain = (compose_services()[name] for name in ("worker-gpu", "worker-training"))
    (card,) = gpu["deploy"]["resources"]["reservations"]["devices"]
    assert (gpu["command"], gpu["profiles"], card["driver"]) == (
        plain["command"],
        ["gpu"],
        "nvidia",
    )
