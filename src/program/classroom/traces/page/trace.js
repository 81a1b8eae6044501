// Shows one step of the trace: 0 is the input, and n the array after launch n. It sorts nothing itself.

const trace = JSON.parse(byId('trace').textContent);
const states = [{keys: trace.input, values: trace.input_values, padding_at: trace.input_padding_at}, ...trace.launches];
const lastStep = trace.launches.length;
// A bar's height is its key's rank, so that one huge key does not flatten the rest.
const ranked = [...new Set(trace.input.slice(0, trace.size))].sort((a, b) => a - b);
const bars = trace.input.map(() => byId('bars').appendChild(document.createElement('div')));
const diagram = new Diagram(go);
const items = new ItemList((item, indices) => {
    diagram.point(item);
    bars.forEach((bar, index) => bar.classList.toggle('pointed', indices.includes(index)));
});
let step = 0;
let timer = null;

const isPadding = (state, index) => state.padding_at?.includes(index) ?? false;
const entry = (state, index) => (isPadding(state, index) ? 'padding' : `${state.keys[index]}${state.values ? `, value ${state.values[index]}` : ''}`);
const moved = index => step > 0 && entry(states[step], index) !== entry(states[step - 1], index);

function verdict() {
    if (!trace.verified) {
        return ` The result is WRONG: ${trace.fault}.`;
    }
    return ` The result is verified.${trace.displaced ? ` It is not stable: ${trace.displaced} keys changed places with equal ones.` : ''}`;
}

function showStatus() {
    const launch = trace.launches[step - 1];
    let text = 'The input. Press Next or Play.';
    if (launch) {
        const moves = bars.filter((bar, index) => moved(index)).length;
        text = `Launch ${step} of ${lastStep}: ${launch.name}, in ${launch.kernel}. ${counted(moves, 'key')} moved.`;
        text += launch.surprise ? ` It departs from the ${launch.layers ? 'network' : 'algorithm'}: ${launch.surprise}.` : '';
    }
    byId('status').textContent = text + (step === lastStep ? verdict() : '');
    byId('status').classList.toggle('wrong', Boolean(launch?.surprise) || (step === lastStep && !trace.verified));
}

function showBars() {
    const state = states[step];
    state.keys.forEach((key, index) => {
        const rank = ranked.findLastIndex(other => other <= key) + 1;
        bars[index].style.height = `${isPadding(state, index) ? 100 : 4 + 96 * rank / ranked.length}%`;
        bars[index].className = isPadding(state, index) ? 'padding' : (moved(index) ? 'moved' : '');
        bars[index].title = `index ${index}: ${entry(state, index)}`;
    });
}

function show(wanted) {
    step = Math.min(Math.max(wanted, 0), lastStep);
    byId('scrub').value = step;
    showStatus();
    showBars();
    diagram.show(step);
    items.show(trace.launches[step - 1], trace);
}

// The step is kept in the address, but not while playing: browsers limit how often that may change.
function pause() {
    clearTimeout(timer);
    timer = null;
    byId('play').textContent = 'Play';
    history.replaceState(null, '', `#step=${step}`);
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
}

// A presenter's remote control sends Page Up and Page Down.
const shortcuts = {
    'Home': actions.first, 'ArrowLeft': actions.back, 'PageUp': actions.back,
    'End': actions.last, 'ArrowRight': actions.next, 'PageDown': actions.next,
    ' ': playOrPause,
    'ArrowUp': () => items.chooseNext(-1), 'ArrowDown': () => items.chooseNext(1), 'Escape': () => items.choose(null),
};
// A control that has the focus keeps its own keys.
const ownKeys = {BUTTON: [' '], SELECT: [' ', 'ArrowUp', 'ArrowDown', 'Escape']};
document.addEventListener('keydown', event => {
    const modified = event.altKey || event.ctrlKey || event.metaKey;
    if (event.key in shortcuts && !modified && !ownKeys[event.target.tagName]?.includes(event.key)) {
        event.preventDefault();
        shortcuts[event.key]();
    }
});
byId('scrub').addEventListener('input', event => go(Number(event.target.value)));

const followAddress = () => go(Number(/^#step=(\d+)$/.exec(location.hash)?.[1] ?? 0));
addEventListener('hashchange', followAddress);
addEventListener('pageshow', followAddress);

byId('device').textContent = trace.device;
byId('scrub').max = lastStep;
byId('speed').value = lastStep > 100 ? '30' : (lastStep > 20 ? '2' : '1');
byId('bars').classList.toggle('few', bars.length <= 64);
byId('bars').style.setProperty('--count', bars.length);
followAddress();
