import gc

from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext_lazy as _


class MemoryConfig(AppConfig):
    name = "memory"
    verbose_name = _("Memory")

    def ready(self) -> None:
        import memory.receivers  # noqa: F401

        autodiscover_modules("handlers")
        # Loading an index makes several objects for each passage and no cycles. At Python's default of 700, searching
        # them for cycles takes most of its time. Old objects are searched as often as by default, or garbage piles up.
        gc.set_threshold(10_000, 2, 1)
