// The list of a launch's work-items. One is marked while it is pointed at, or from when it is chosen.

const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

// Returns how to read the list, and each work-item's text and the indices of its keys.
function describeWork(launch, trace) {
    const each = describe => Array.from({length: launch.work_items}, (_, item) => describe(item));
    const chunk = item => [...trace.input.keys()].slice(item * trace.chunk_keys, (item + 1) * trace.chunk_keys);
    if (launch.layers) {
        const owned = each(() => launch.layers.map(() => []));
        launch.layers.forEach((layer, depth) => layer.forEach(([item, ...wires]) => owned[item][depth].push(wires)));
        const text = layers => layers.map(layer => layer.map(wires => wires.join('→')).join(', ')).join('\n');
        return [`a→b are indices: b ${launch.surprise ? 'should get' : 'gets'} the larger key.`, owned.map(layers => ({text: text(layers), indices: layers.flat(2)}))];
    }
    if (launch.counts) {
        return ['Each counts the digits 0 to 3 of its chunk.',
                each(item => ({text: launch.counts.map(row => row[item]).join(' '), indices: chunk(item)}))];
    }
    if (launch.offsets) {
        return ["Each gives one digit's offset in every chunk: the keys with a smaller digit, and with this one in earlier chunks.", each(item => ({text: launch.offsets[item].join(' '), indices: []}))];
    }
    return ['a→b are indices: the key at a goes to b.', each(item => ({
        text: chunk(item).map(index => `${index}→${destination(launch, index) ?? 'lost'}`).join(', '),
        indices: chunk(item).map(index => destination(launch, index)),
    }))];
}

class ItemList {
    #list = byId('items');
    #items = [];
    #chosen = null;
    #onPoint;

    // onPoint gets a work-item and its indices, or null and none.
    constructor(onPoint) {
        this.#onPoint = onPoint;
    }

    show(launch, trace) {
        [byId('notation').textContent, this.#items] = launch ? describeWork(launch, trace) : ['', []];
        this.#list.replaceChildren(...this.#items.map(({text}, item) => this.#entry(text, item)));
        this.#list.classList.toggle('long', this.#items.some(({text}) => text.length > 7));
        const idle = this.#items.filter(({text}) => text === '').length;
        document.querySelector('#work h2').textContent =
            launch ? `${counted(this.#items.length, 'work-item')}, ${idle} idle` : 'Work-items';
        this.choose(this.#chosen);
    }

    // The choice lasts from launch to launch.
    choose(item) {
        this.#chosen = item;
        [...this.#list.children].forEach((entry, index) => entry.setAttribute('aria-selected', index === item));
        const entry = this.#list.children[item];
        this.#list.setAttribute('aria-activedescendant', entry?.id ?? '');
        if (entry) {
            this.#list.scrollTop += entry.getBoundingClientRect().top - this.#list.getBoundingClientRect().top - entry.offsetHeight;
        }
        this.#point(item);
    }

    // Past either end of the list, none is chosen.
    chooseNext(direction) {
        const count = this.#items.length;
        const item = (this.#chosen !== null && this.#chosen < count ? this.#chosen : (direction > 0 ? -1 : count)) + direction;
        this.choose(item in this.#items ? item : null);
    }

    #point(item) {
        this.#onPoint(item, this.#items[item]?.indices ?? []);
    }

    #entry(text, item) {
        const entry = Object.assign(document.createElement('li'), {id: `item-${item}`, className: text ? '' : 'idle'});
        entry.setAttribute('role', 'option');
        entry.appendChild(document.createElement('b')).textContent = `#${item}`;
        entry.appendChild(document.createElement('span')).textContent = text || 'idle';
        entry.addEventListener('mouseenter', () => this.#point(item));
        entry.addEventListener('mouseleave', () => this.#point(this.#chosen));
        entry.addEventListener('click', () => this.choose(item === this.#chosen ? null : item));
        return entry;
    }
}
