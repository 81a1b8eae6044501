// Follows the chosen key, and says what happens to it.

const isPadding = (state, index) => state.padding_at?.includes(index) ?? false;
const entry = (state, index) => (isPadding(state, index) ? 'padding' : `${state.keys[index]}${state.values ? `, value ${state.values[index]}` : ''}`);

// Where a launch has put the key from `index`, or null if it has lost it.
function destination({sources}, index) {
    return index !== null && sources.includes(index) ? sources.indexOf(index) : null;
}

// The index, at every step, of the key that has `index` at `step`. It is null where a wrong kernel has lost the key, or not yet made it up.
function followKey(states, step, index) {
    const path = states.map(() => index);
    for (let later = step + 1; later < states.length; ++later) {
        path[later] = destination(states[later], path[later - 1]);
    }
    for (let earlier = step - 1; earlier >= 0; --earlier) {
        path[earlier] = states[earlier + 1].sources[path[earlier + 1]] ?? null;
    }
    return path;
}

// After a scatter: why the key now at `index` has landed there, or where it should have.
function explainPlace(trace, step, index) {
    const {keys, sources, shift, surprise} = trace.launches[step - 1];
    const {digits} = trace.launches[step - 3];
    const from = sources[index];
    const digit = digits[from];
    const binary = digit.toString(2).padStart(trace.digit_bits, '0');
    const changes = [shift + trace.digit_bits === 32 && 'the sign bit flipped', trace.descending && 'inverted'].filter(Boolean);
    const smaller = digits.filter(other => other < digit).length;
    const earlier = digits.slice(0, from).filter(other => other === digit).length;
    const others = `${counted(smaller, 'key')} with a smaller digit and ${counted(earlier, 'earlier key')} with the same`;
    const move = `from index ${from} to ${smaller} + ${earlier} = ${smaller + earlier}`;
    return `Key ${keys[index]} has the digit ${binary} = ${digit}${changes.length ? ` (${changes.join(', ')})` : ''}. ` +
           (surprise || smaller + earlier !== index ? `Before it belong ${others}, so it should go ${move}. It is at index ${index}.`
                                                    : `Before it go ${others}, so it goes ${move}.`);
}

function explainKey(trace, states, step, path) {
    const [state, index] = [states[step], path[step]];
    if (index === null) {
        const first = path.findIndex(each => each !== null);
        const key = `the chosen key (${entry(states[first], path[first])})`;
        return step < first ? `Launch ${first} will make up ${key}.` : `Launch ${path.indexOf(null, first)} has lost ${key}.`;
    }
    const from = step > 0 ? state.sources[index] : index;
    const place = `At index ${index}: ${entry(state, index)}.`;
    if (from === null) {
        return `${place} This launch has made it up, or copied it.`;
    }
    if (state.places) {
        return explainPlace(trace, step, index);
    }
    return from === index ? place : `${place} It came from index ${from}.`;
}

// The indices whose pairs a stable sort would have left elsewhere.
function displacedAt({keys, values}, size) {
    const real = [...keys.keys()].slice(0, size);
    const stable = [...real].sort((a, b) => (keys[a] === keys[b] ? values[a] - values[b] : a - b));
    return real.filter(index => stable[index] !== index);
}
