"""The window's real buttons and keys, on real nodes."""

import time
from types import SimpleNamespace

import pytest
from python_qt_binding.QtCore import QEvent, Qt
from python_qt_binding.QtGui import QImage, QKeyEvent, QPalette
from python_qt_binding.QtTest import QTest
from python_qt_binding.QtWidgets import QApplication, QLabel, QWidget
from sensor_msgs.msg import CompressedImage, Image, Joy

from cba_lci.picture import Frame
from cba_learner import Task
from cba_learner.ros.runtime import client_runtime
from cba_rqt_gui import header, keys, parts, pictures, session
from cba_rqt_gui.widget import TeachingWidget
from rig import eventually, unique

Key, Held = Qt.Key, Qt.KeyboardModifier
ODD = '<b>R&D</b>'
TASK = {
    'features': [{'name': 'front', 'unit': 'm'}, {'name': ODD, 'optional': True}],
    'actions': [{'name': 'go', 'key': 'Up', 'timeout': 60}, {'name': ODD, 'timeout': 60}],
}
TAUGHT = [(0.1 * n, ODD if n < 10 and n != 4 else 'go') for n in range(21)]


@pytest.fixture(scope='session')
def application():
    return QApplication.instance() or QApplication(['test'])


def until(condition):
    return eventually(lambda: QApplication.processEvents() or condition())


def idle(seconds):
    end = time.monotonic() + seconds
    until(lambda: time.monotonic() > end)


def click(button):
    until(button.isEnabled)
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def click_row(table, row):
    centre = table.visualRect(table.model().index(row, 1)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=centre)


def press(key, held=Held.NoModifier):
    QTest.keyClick(QApplication.focusWidget(), key, held)


def open_window(rig, names):
    widget = TeachingWidget('first')
    # Robots of earlier tests may linger in the graph.
    ranked = widget.session.fleet.ranked
    widget.session.fleet.ranked = lambda: [one for one in ranked() if one.robot in names]
    rig.callback(widget.close)
    rig.callback(widget.shutdown)
    widget.resize(1280, 720)
    widget.show()
    widget.activateWindow()
    until(widget.isActiveWindow)
    return widget


@pytest.fixture
def lesson(rig, application):
    def start(count=1, taught=(), mode='cba', front=50.0, **settings):
        names = [unique('rover') for _ in range(count)]
        rig.write(*({'name': name, **settings} for name in names), task=TASK)
        with rig.config.robot(names[0]).policy.open() as policy:
            for state, action in taught:
                policy.teach([state, None], action)
        widget = open_window(rig, names)
        assert widget.empty.isVisible() and 'cba demo' in widget.empty.text()
        rig.up(mode)
        robots = {name: rig.robot(name, front=front) for name in names}
        until(
            lambda: (
                sum(
                    t.status.mode == mode and t.status.policy_alive and bool(t.status.state)
                    for t in widget.session.ranked
                )
                == count
            )
        )
        until(lambda: widget.session.status.state and widget.teach.actions.buttons)
        until(lambda: mode == 'off' or widget.session.request)
        return SimpleNamespace(
            widget=widget, page=widget.teach, robots=robots, robot=robots[names[0]], name=names[0]
        )

    return start


def test_teaching_with_buttons_and_keys(rig, lesson):
    it = lesson(mode='off')
    widget, page, robot = it.widget, it.page, it.robot
    assert (widget.name.text(), widget.bar.color) == (it.name, header.GREY)
    assert [row[:2] for row in page.state.rows] == [
        ['Local', ''],
        ['front', '50 m'],
        [ODD, 'absent'],
        ['Communicated', 'none'],
    ]
    press(Key.Key_1)
    assert widget.session.failed

    click(page.modes['cba'])
    until(lambda: widget.bar.color == parts.RED and page.modes['cba'].isChecked())
    assert 'Waiting for you' in widget.bar.text
    click(page.actions.buttons[ODD])
    until(lambda: page.prompt.text() == f'Running: {ODD}')

    robot.finish(front=60.0)
    until(lambda: f'Recommended: {ODD}' in page.prompt.text() and 'new!' in page.state.rows[1][2])
    until(lambda: page.state.rows[1][3] == '50')
    assert page.actions.scores[ODD].score == 1
    press(Key.Key_Return)
    press(Key.Key_Return)
    robot.finish(front=900.0)
    until(lambda: widget.session.request)
    press(Key.Key_Up)
    until(lambda: robot.actions == [ODD, ODD, 'go'] and len(page.steps.rows) == 3)

    press(Key.Key_Backspace)
    press(Key.Key_Backspace)
    until(lambda: page.state.rows[1][1] == '60 m' and 'Correcting' in page.prompt.text())
    press(Key.Key_1)
    until(widget.offer.isVisible)
    assert [d.action for d in rig.stored(it.name)] == [ODD, 'go', 'go']
    click(widget.offer)
    until(lambda: [row[0] for row in widget.demonstrations.table.rows] == ['1'])
    press(Key.Key_Z, Held.ControlModifier)
    until(lambda: [d.action for d in rig.stored(it.name)] == [ODD, ODD, 'go'])
    click(widget.redo)
    until(lambda: [d.action for d in rig.stored(it.name)] == [ODD, 'go', 'go'])

    press(Key.Key_Escape)
    until(lambda: robot.halts == 1 and widget.session.status.mode == 'off')
    robot.unplug()
    until(lambda: widget.bar.color == header.BLACK and 'Not connected' in widget.bar.text)
    assert len(robot.actions) == 3
    assert 'R&&D' in page.actions.buttons[ODD].text()
    assert all(ODD not in child.toolTip() for child in widget.findChildren(QWidget))
    assert all(one.textFormat() == Qt.TextFormat.PlainText for one in widget.findChildren(QLabel))


def test_a_key_lands_only_on_the_robot_that_it_was_meant_for(rig, lesson, monkeypatch):
    monkeypatch.setattr(session, 'GUARD', 3.0)
    it = lesson(count=2)
    widget = it.widget
    until(
        lambda: (
            widget.session.request
            and [row[1][:4] for row in widget.board.table.rows] == ['asks'] * 2
        )
    )
    press(Key.Key_N)
    until(lambda: widget.session.request)
    first = widget.session.focus.robot
    [second] = set(it.robots) - {first}
    press(Key.Key_1)
    until(lambda: widget.name.text() == second)
    press(Key.Key_2)
    assert 'only just come up' in widget.session.message
    until(lambda: first in widget.undo.text())
    press(Key.Key_Z, Held.ControlModifier)
    until(lambda: not rig.stored(first))

    other = open_window(rig, [first])
    until(lambda: other.session.focus)
    idle(session.GUARD)
    press(Key.Key_2)
    idle(0.3)
    assert (it.robots[first].actions, it.robots[second].actions) == (['go'], [])

    widget.activateWindow()
    until(widget.isActiveWindow)
    press(Key.Key_F2, Held.ShiftModifier)
    until(lambda: [row[2] for row in widget.board.table.rows] == ['Manual'] * 2)
    for _ in range(50):
        press(Key.Key_P)
        idle(0.02)
    click(widget.stop_all)
    until(lambda: [robot.halts for robot in it.robots.values()] == [1, 1])


def test_holding_a_key_or_a_joystick_button_drives(rig, lesson):
    it = lesson(mode='manual')
    robot, focus = it.robot, QApplication.focusWidget()
    robot.script = [{'front': 50.0}] * 10_000

    def stands_still():
        idle(1.0)
        count = len(robot.actions)
        idle(0.4)
        return len(robot.actions) == count

    QTest.keyPress(focus, Key.Key_1)
    until(lambda: len(robot.actions) >= 4)
    QTest.keyRelease(focus, Key.Key_1)
    assert stands_still()
    count = len(robot.actions)
    QApplication.sendEvent(
        focus, QKeyEvent(QEvent.Type.KeyPress, Key.Key_1, Held.NoModifier, '1', True)
    )
    assert stands_still() and len(robot.actions) == count, "the keyboard's own repeats give nothing"

    runtime, node = client_runtime()
    joy = runtime.call(lambda: node.create_publisher(Joy, f'/{it.name}/joy', 5))
    it.widget.load_preferences(f'{{"joystick": "/{it.name}/joy"}}')
    until(lambda: joy.publish(Joy(buttons=[0, 0])) or it.widget.holding._buttons is not None)
    until(lambda: joy.publish(Joy(buttons=[0, 1])) or robot.actions.count(ODD) >= 4)
    assert stands_still(), 'a joystick that falls silent has let go'
    assert not rig.stored(it.name)


def test_pausing_pictures_and_hidden_recommendations(rig, lesson):
    it = lesson(taught=TAUGHT, image='camera')
    widget, page, robot = it.widget, it.page, it.robot
    widget.menu.switches['blind'].trigger()
    widget.menu.themes['dark'].trigger()
    until(lambda: page.prompt.text() == 'Which action is right here?')
    press(Key.Key_Return)
    assert widget.session.request and page.actions.scores['go'].score is None
    assert page.palette().color(QPalette.ColorRole.Window).lightness() < 100
    reopened = open_window(rig, [])
    reopened.load_preferences(widget.preferences.dump())
    assert reopened.preferences == widget.preferences
    widget.activateWindow()
    until(widget.isActiveWindow)

    runtime, node = client_runtime()
    camera = runtime.call(lambda: node.create_publisher(Image, f'/{it.name}/camera', 1))
    blue = Image(width=2, height=1, step=8, encoding='bgr8', data=bytes([255, 0, 0] * 2 + [9, 9]))
    until(lambda: camera.publish(blue) or page.picture.picture)
    assert page.picture.picture.pixelColor(1, 0).name() == '#0000ff'

    press(Key.Key_Space)
    until(lambda: widget.session.status.paused)
    robot.state, robot.script = {'front': 2.0}, [{'front': 2.0}] * 5
    idle(0.6)
    assert not robot.actions
    press(Key.Key_Period)
    until(lambda: page.steps.rows == [['1', 'go', 'robot']])
    click_row(page.steps, 0)
    until(page.live.isVisible)
    assert isinstance(page.picture.picture, QImage) and robot.actions == ['go']


def test_editing_demonstrations_and_seeing_progress(rig, lesson):
    it = lesson(taught=TAUGHT)
    widget, page = it.widget, it.widget.demonstrations
    press(Key.Key_2, Held.ControlModifier)
    until(lambda: len(page.table.rows) == 21)
    assert not page.retract_all.isEnabled()
    press(Key.Key_1)
    page.flagged.click()
    [row] = until(
        lambda: (
            len(page.table.rows) < 5 and [i for i, r in enumerate(page.table.rows) if r[0] == '5']
        )
    )
    click_row(page.table, row)
    page.relabel.menu().actions()[1].trigger()
    until(lambda: [d.action for d in rig.stored(it.name)].count(ODD) == 10)

    page.flagged.click()
    QTest.keyClick(page.action, Key.Key_Down)
    until(lambda: page.retract_all.text() == 'Retract all 11')
    click(page.retract_all)
    until(lambda: len(rig.stored(it.name)) == 10 and not page.table.rows)
    click(page.take_back)
    until(lambda: len(page.table.rows) == 11)
    click_row(page.table, 0)
    until(page.retract.isEnabled)
    press(Key.Key_Delete)
    until(lambda: len(rig.stored(it.name)) == 20)

    press(Key.Key_3, Held.ControlModifier)
    until(lambda: widget.progress.verdict.text() == 'Teaching is not finished.')
    until(lambda: widget.progress.map.image.image is not None)
    assert not it.robot.actions


def test_no_call_blocks_the_window_and_reopening_is_safe(rig, lesson):
    it = lesson()
    rig.process(f'policy:{it.name}').kill()
    press(Key.Key_1)
    assert not it.widget.session.failed, 'the key returned before the call ended'
    until(lambda: it.widget.session.failed and it.widget.session.request)
    assert 'the policy did not answer' in it.widget.message.text() and not it.robot.actions
    for _ in range(50):
        widget = TeachingWidget()
        idle(0.04)
        widget.shutdown()
        widget.deleteLater()
    last = open_window(rig, [it.name])
    assert until(lambda: last.session.request).step == it.widget.session.request.step


def test_every_action_has_a_key_of_its_own(application):
    actions = [{'name': 'a', 'key': 'n'}, {'name': 'b', 'key': '1'}, {'name': 'c', 'key': 'left'}]
    task = Task.from_dict({'features': ['x'], 'actions': actions + [f'a{n}' for n in range(90)]})
    found = keys.action_keys(task)
    flat = [key for own in found for key in own]
    assert all(found) and len(set(flat)) == len(flat) and 'N' not in flat
    assert found[2] == ['Left', '3']


def test_camera_frames(application, tmp_path):
    image = QImage(1200, 600, QImage.Format.Format_RGB888)
    image.fill(Qt.GlobalColor.red)
    image.save(str(tmp_path / 'frame.png'))
    message = CompressedImage(format='png', data=(tmp_path / 'frame.png').read_bytes())
    shown = pictures.prepare(Frame(message.data))
    assert (shown.width(), shown.pixelColor(0, 0).name()) == (560, '#ff0000')
    depth = pictures.prepare(Frame(bytes([0, 0, 0, 4]), '16UC1', 2, 1, 4))
    assert depth.pixelColor(1, 0).name() == '#ffffff'
    assert 'cannot be read' in pictures.prepare(Frame(b'short', 'rgb8', 9, 9, 27))
    assert 'bayer' in pictures.prepare(Frame(b'', 'bayer_rggb8', 1, 1, 1))
