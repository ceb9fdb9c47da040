"""A plain window around the teaching widget, which needs no rqt."""

from __future__ import annotations

import gc

from cba_learner import process


def main() -> None:
    """Open the window."""
    process.run(show)


def show(name: str | None = None) -> int:
    """Run the window until it is closed, or the process is told to end."""
    from python_qt_binding.QtCore import QSettings, QSize
    from python_qt_binding.QtWidgets import QApplication

    from cba_rqt_gui.widget import TeachingWidget

    application = QApplication(['cba'])
    saved = QSettings('cba', 'window')
    widget = TeachingWidget(name)
    widget.load_preferences(saved.value('preferences'))
    widget.resize(QSize(1440, 760).boundedTo(application.primaryScreen().availableSize() * 0.95))
    if geometry := saved.value('geometry'):
        widget.restoreGeometry(geometry)
    widget.show()
    gc.freeze()  # A full collection over all that was imported would stall the window.
    process.on_ending(lambda _: application.exit())
    status = application.exec()
    saved.setValue('preferences', widget.preferences.dump())
    saved.setValue('geometry', widget.saveGeometry())
    saved.sync()
    widget.shutdown()
    return status
