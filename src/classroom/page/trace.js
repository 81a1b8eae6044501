// Shows one step of the trace: 0 is the input, and n the array after launch n. It sorts nothing itself.
'use strict';

const byId = id => document.getElementById(id);
const trace = JSON.parse(byId('trace').textContent);
const arrays = [trace.input, ...trace.launches.map(launch => launch.keys)];
const lastStep = trace.launches.length;
const realKeys = trace.input.slice(0, trace.size);
const least = Math.min(...realKeys);
const range = Math.max(...realKeys) - least || 1;
const bars = trace.input.map(() => byId('bars').appendChild(document.createElement('div')));
let step = 0;
let timer = null;

const moved = index => step > 0 && arrays[step][index] !== arrays[step - 1][index];
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function showStatus() {
    const launch = trace.launches[step - 1];
    let text = 'The input. Press Next or Play.';
    if (launch) {
        const moves = arrays[step].filter((key, index) => moved(index)).length;
        text = `Launch ${step} of ${lastStep}: ${launch.name}, in ${launch.kernel}. ${counted(moves, 'key')} moved.`;
        text += launch.surprise ? ` It departs from the network: ${launch.surprise}.` : '';
    }
    if (step === lastStep) {
        text += trace.verified ? ' The result is verified.' : ` The result is WRONG: ${trace.fault}.`;
    }
    byId('status').textContent = text;
    byId('status').classList.toggle('wrong', Boolean(launch?.surprise) || (step === lastStep && !trace.verified));
}

function showNetwork() {
    document.querySelectorAll('.launch').forEach((group, index) => {
        group.classList.toggle('current', index + 1 === step);
        group.classList.toggle('ahead', index + 1 > step);
    });
    document.querySelector('.launch.current')?.scrollIntoView({block: 'nearest', inline: 'nearest'});
    if (step === 0) {
        byId('network').scrollLeft = 0;
    }
}

function showBars() {
    arrays[step].forEach((key, index) => {
        bars[index].style.height = `${Math.min(Math.max(4 + 96 * (key - least) / range, 1), 100)}%`;
        bars[index].className = key === trace.padding ? 'padding' : (moved(index) ? 'moved' : '');
        bars[index].title = `index ${index}: ${key === trace.padding ? 'padding' : key}`;
    });
}

// Marks one work-item's comparators and keys, or with no item, none.
function point(item, wires) {
    for (const arrow of document.querySelectorAll('.comparator')) {
        arrow.classList.toggle('pointed', arrow.dataset.item === String(item) && arrow.closest('.current') !== null);
    }
    bars.forEach((bar, index) => bar.classList.toggle('pointed', wires.includes(index)));
}

function showItems() {
    const launch = trace.launches[step - 1] ?? {work_items: 0, layers: []};
    const owned = Array.from({length: launch.work_items}, () => launch.layers.map(() => []));
    launch.layers.forEach((layer, depth) => layer.forEach(([item, ...wires]) => owned[item][depth].push(wires)));
    const entries = owned.map((layers, item) => {
        const text = layers.map(layer => layer.map(wires => wires.join('→')).join(' ')).join('\n');
        const entry = document.createElement('li');
        entry.appendChild(document.createElement('b')).textContent = `#${item}`;
        entry.appendChild(document.createElement('span')).textContent = text || 'idle';
        entry.classList.toggle('idle', text === '');
        entry.classList.toggle('long', layers[0].length > 1);
        entry.addEventListener('mouseenter', () => point(item, layers.flat(2)));
        entry.addEventListener('mouseleave', () => point(null, []));
        return entry;
    });
    byId('items').replaceChildren(...entries);
    const idle = entries.filter(entry => entry.classList.contains('idle')).length;
    document.querySelector('#work h2').textContent =
        step === 0 ? 'Work-items' : `${counted(entries.length, 'work-item')}, ${idle} idle`;
}

function show(wanted) {
    step = Math.min(Math.max(wanted, 0), lastStep);
    byId('scrub').value = step;
    showStatus();
    showNetwork();
    showBars();
    showItems();
    point(null, []);
}

function pause() {
    clearTimeout(timer);
    timer = null;
    byId('play').textContent = 'Play';
}

function advance(to) {
    show(to);
    if (step === lastStep) {
        pause();
    } else {
        timer = setTimeout(() => advance(step + 1), 1000 / byId('speed').value);
    }
}

function playOrPause() {
    if (timer !== null) {
        pause();
    } else {
        byId('play').textContent = 'Pause';
        advance(step === lastStep ? 0 : step + 1);
    }
}

function go(to) {
    pause();
    show(to);
}

const actions = {
    first: () => go(0),
    back: () => go(step - 1),
    play: playOrPause,
    next: () => go(step + 1),
    last: () => go(lastStep),
};
for (const [id, action] of Object.entries(actions)) {
    byId(id).addEventListener('click', action);
}

// A presenter's remote control sends Page Up and Page Down.
const keys = {Home: 'first', ArrowLeft: 'back', PageUp: 'back', ' ': 'play', ArrowRight: 'next', PageDown: 'next', End: 'last'};
document.addEventListener('keydown', event => {
    if (event.key in keys && !event.altKey && !event.ctrlKey && !event.metaKey) {
        event.preventDefault();
        actions[keys[event.key]]();
    }
});
byId('scrub').addEventListener('input', event => go(Number(event.target.value)));
for (const group of document.querySelectorAll('.launch')) {
    group.addEventListener('click', () => go(Number(group.dataset.step)));
}

byId('device').textContent = trace.device;
byId('scrub').max = lastStep;
byId('speed').value = lastStep > 100 ? '30' : (lastStep > 20 ? '2' : '1');
byId('bars').classList.toggle('few', bars.length <= 64);
// A wide network shrinks to fit, but no further than to its own size; then it scrolls.
byId('network').style.setProperty('--least-width', `${byId('network').firstElementChild?.getAttribute('width')}px`);
show(0);
