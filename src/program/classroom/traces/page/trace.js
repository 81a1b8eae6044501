// Shows one step of the trace: 0 is the input, and n the array after launch n. It sorts nothing itself.

const trace = JSON.parse(byId('trace').textContent);
const states = [{keys: trace.input, values: trace.input_values, padding_at: trace.input_padding_at}, ...trace.launches];
const lastStep = trace.launches.length;
// A bar's height is its key's rank, so that one huge key does not flatten the rest.
const ranked = [...new Set(trace.input.slice(0, trace.size))].sort((a, b) => a - b);
const bars = trace.input.map(() => byId('bars').appendChild(document.createElement('div')));
const diagram = new Diagram(go, chooseKey);
const items = new ItemList((item, indices) => {
    diagram.point(item);
    bars.forEach((bar, index) => bar.classList.toggle('pointed', indices.includes(index)));
});
let step = 0;
let timer = null;
let chosenPath = null;
let clickedButton = null;
let addressWritten = 0;

const keyIndices = state => [...state.keys.keys()].filter(index => !isPadding(state, index));
const moved = index => step > 0 && states[step].sources[index] !== index;

function verdict() {
    if (!trace.verified) {
        return ` The result is WRONG: ${trace.fault}.`;
    }
    if (trace.displaced > 0) {
        return ` The result is verified. It is not stable: ${trace.displaced} keys, striped below, changed places with equal ones.`;
    }
    return ` The result is verified.${trace.displaced === 0 ? ' Equal keys kept their order this time.' : ''}`;
}

function showStatus() {
    const launch = trace.launches[step - 1];
    let text = 'The input. Press Next or Play.';
    if (launch) {
        const moves = keyIndices(launch).filter(index => moved(index) && launch.sources[index] !== null).length;
        const lost = keyIndices(states[step - 1]).filter(index => destination(launch, index) === null).length;
        text = `Launch ${step} of ${lastStep}: ${launch.name}, in ${launch.kernel}. ${counted(moves, 'key')} moved${lost ? `, ${lost} lost` : ''}.`;
        text += launch.surprise ? ` It departs from the ${launch.layers ? 'network' : 'algorithm'}: ${launch.surprise}.` : '';
    }
    byId('status').textContent = text + (step === lastStep ? verdict() : '');
    byId('status').classList.toggle('wrong', Boolean(launch?.surprise) || (step === lastStep && !trace.verified));
}

function showBars() {
    const state = states[step];
    const displaced = step === lastStep && trace.displaced > 0 ? displacedAt(state, trace.size) : [];
    state.keys.forEach((key, index) => {
        const rank = ranked.findLastIndex(other => other <= key) + 1;
        bars[index].style.height = `${4 + 96 * (isPadding(state, index) ? Number(key > 0) : rank / ranked.length)}%`;
        bars[index].className = isPadding(state, index) ? 'padding' : (moved(index) ? 'moved' : '');
        bars[index].classList.toggle('displaced', displaced.includes(index));
        bars[index].title = `index ${index}: ${entry(state, index)}`;
    });
}

function showKey() {
    bars.forEach((bar, index) => bar.classList.toggle('chosen', index === chosenPath?.[step]));
    diagram.markKey(chosenPath);
    // A scatter always explains some key.
    const path = chosenPath ?? (states[step].places ? followKey(states, step, 0) : null);
    byId('key').textContent = path ? explainKey(trace, states, step, path) : 'Choose a key or its bar to follow it.';
    // On a small screen the controls stay on top, and the diagram must keep clear of them.
    document.documentElement.style.setProperty('--controls', `${byId('controls').offsetHeight}px`);
}

// Takes the key's index at some step, or null for no key.
function chooseKey(index, at = step) {
    chosenPath = index === null ? null : followKey(states, at, index);
    showKey();
}

function chooseNextKey(direction) {
    chooseKey(((chosenPath?.[step] ?? Math.min(-direction, 0)) + direction + bars.length) % bars.length);
    diagram.revealKey();
}

function show(wanted) {
    step = Math.min(Math.max(wanted, 0), lastStep);
    byId('scrub').value = step;
    showStatus();
    showBars();
    showKey();
    diagram.show(step);
    items.show(trace.launches[step - 1], trace);
}

function writeAddress() {
    history.replaceState(null, '', `#step=${step}`);
    addressWritten = Date.now();
}

function pause() {
    clearTimeout(timer);
    timer = null;
    byId('play').textContent = 'Play';
    writeAddress();
}

function advance(to) {
    show(to);
    if (step === lastStep) {
        pause();
        return;
    }
    // Browsers limit how often the address may change.
    if (Date.now() - addressWritten > 400) {
        writeAddress();
    }
    timer = setTimeout(() => advance(step + 1), 1000 / byId('speed').value);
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
    show(to);
    pause();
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
    byId(id).addEventListener('pointerdown', () => { clickedButton = byId(id); });
}

function chooseNextItem(direction) {
    items.chooseNext(direction);
    diagram.revealPointed();
}

function chooseNothing() {
    items.choose(null);
    chooseKey(null);
}

// A presenter's remote control sends Page Up and Page Down.
const shortcuts = {
    'Home': actions.first, 'ArrowLeft': actions.back, 'PageUp': actions.back,
    'End': actions.last, 'ArrowRight': actions.next, 'PageDown': actions.next,
    ' ': playOrPause,
    'ArrowUp': () => chooseNextItem(-1), 'ArrowDown': () => chooseNextItem(1), 'Escape': chooseNothing,
    ',': () => chooseNextKey(-1), '.': () => chooseNextKey(1),
};
// A control that has the focus keeps its own keys. But after a click on a button, and until the next Tab, Space still plays.
const ownKeys = {BUTTON: [' '], SELECT: [' ', 'ArrowUp', 'ArrowDown', 'Escape']};
document.addEventListener('keydown', event => {
    const modified = event.altKey || event.ctrlKey || event.metaKey;
    const isOwn = event.target !== clickedButton && ownKeys[event.target.tagName]?.includes(event.key);
    if (event.key === 'Tab') {
        clickedButton = null;
    } else if (event.key in shortcuts && !modified && !isOwn) {
        event.preventDefault();
        shortcuts[event.key]();
    }
});
// A short bar is hard to touch, so its whole column counts.
byId('bars').addEventListener('click', event => chooseKey(Math.max(bars.findLastIndex(bar => bar.getBoundingClientRect().left <= event.clientX), 0)));
byId('scrub').addEventListener('input', event => go(Number(event.target.value)));

const followAddress = () => go(Number(/^#step=(\d+)$/.exec(location.hash)?.[1] ?? 0));
addEventListener('hashchange', followAddress);
addEventListener('pageshow', followAddress);
addEventListener('resize', showKey);

byId('device').textContent = trace.device;
byId('scrub').max = lastStep;
byId('speed').value = lastStep > 100 ? '30' : (lastStep > 20 ? '2' : '1');
byId('bars').classList.toggle('few', bars.length <= 64);
byId('bars').style.setProperty('--count', bars.length);
followAddress();
