// What the page says of the chosen key.

// After a scatter: why the key now at `index` has landed there.
function explainPlace(trace, step, index) {
    const {keys, places, shift} = trace.launches[step - 1];
    const {digits} = trace.launches[step - 3];
    const from = places.indexOf(index);
    if (from < 0) {
        return `No key is sent to index ${index}.`;
    }
    const digit = digits[from];
    const binary = digit.toString(2).padStart(trace.digit_bits, '0');
    const changes = [shift + trace.digit_bits === 32 && 'the sign bit flipped', trace.descending && 'inverted'].filter(Boolean);
    const smaller = digits.filter(other => other < digit).length;
    const earlier = digits.slice(0, from).filter(other => other === digit).length;
    return `Key ${keys[index]} has the digit ${binary} = ${digit}${changes.length ? ` (${changes.join(', ')})` : ''}. ` +
           `Before it go ${counted(smaller, 'key')} with a smaller digit and ${counted(earlier, 'earlier key')} with the same, ` +
           `so it goes from index ${from} to ${smaller} + ${earlier} = ${index}.`;
}

// The indices whose pairs a stable sort would have left elsewhere.
function displacedAt({keys, values}, size) {
    const real = [...keys.keys()].slice(0, size);
    const stable = [...real].sort((a, b) => (keys[a] === keys[b] ? values[a] - values[b] : a - b));
    return real.filter(index => stable[index] !== index);
}
