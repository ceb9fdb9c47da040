"""The rqt plugin."""

from __future__ import annotations

from typing import Any

from rqt_gui_py.plugin import Plugin

from cba_rqt_gui.widget import TeachingWidget


class TeachingPlugin(Plugin):
    """Hands over to the widget.

    It leaves rqt's node alone: dropping a subscription there can crash rqt's spinner.
    """

    def __init__(self, context: Any) -> None:
        super().__init__(context)
        self.setObjectName('CbaTeachingPlugin')
        self.widget = TeachingWidget()
        if context.serial_number() > 1:
            self.widget.setWindowTitle(f'{self.widget.windowTitle()} ({context.serial_number()})')
        context.add_widget(self.widget)

    def shutdown_plugin(self) -> None:
        self.widget.shutdown()

    def save_settings(self, plugin_settings: Any, instance_settings: Any) -> None:
        instance_settings.set_value('preferences', self.widget.preferences.dump())

    def restore_settings(self, plugin_settings: Any, instance_settings: Any) -> None:
        self.widget.load_preferences(instance_settings.value('preferences'))
