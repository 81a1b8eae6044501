// Sizes and scrolls the diagram, so that a launch and the keys before it are in view, beside the wires' numbers.
'use strict';

const byId = id => document.getElementById(id);

class Diagram {
    #view = byId('network');
    #svg = this.#view.firstElementChild;
    #launches = [...document.querySelectorAll('.launch')];
    // The columns of keys, each with the step that it shows.
    #columns = [...document.querySelectorAll('.keys')].map(keys => ({keys, step: Number(keys.closest('.launch')?.dataset.step ?? 0), box: keys.getBBox()}));
    #scale = 1;
    #step = 0;

    // onLaunch gets the step that was clicked, and onKey a key's index and step.
    constructor(onLaunch, onKey) {
        const down = this.#view.parentElement.dataset.flow === 'down';
        // The names of a position and a length along the wires, and of a length across them.
        [this.along, this.length, this.breadth] = down ? ['y', 'height', 'width'] : ['x', 'width', 'height'];
        this.scroll = down ? 'scrollTop' : 'scrollLeft';
        if (this.#svg) {
            this.#launches.forEach((group, index) => group.addEventListener('click', () => onLaunch(index + 1)));
            this.#columns.forEach(({keys, step}) => keys.addEventListener('click', event => {
                event.stopPropagation();
                onKey([...keys.children].indexOf(event.target.parentElement), step);
            }));
            this.#view.addEventListener('scroll', () => this.#pinRuler());
            new ResizeObserver(() => this.#scrollToStep()).observe(this.#view);
            addEventListener('resize', () => this.#fit());
            this.#fit();
        }
    }

    show(step) {
        this.#step = step;
        this.#launches.forEach((group, index) => {
            group.classList.toggle('current', index + 1 === step);
            group.classList.toggle('ahead', index + 1 > step);
        });
        if (this.#svg) {
            this.#fit();
        }
        if (this.#svg && step > 0) {
            this.#view.scrollIntoView({block: 'nearest'});
        }
    }

    revealPointed() {
        this.#reveal(this.#view.querySelector('.pointed'));
    }

    revealKey() {
        this.#reveal(this.#columns.findLast(({step}) => step <= this.#step)?.keys.querySelector('.chosen'));
    }

    // Takes a key's index at every step, or null.
    markKey(path) {
        for (const {keys, step} of this.#columns) {
            keys.querySelector('.chosen')?.classList.remove('chosen');
            keys.children[path?.[step]]?.classList.add('chosen');
        }
    }

    // Marks what one work-item does in this launch.
    point(item) {
        for (const part of this.#view.querySelectorAll('[data-item]')) {
            part.classList.toggle('pointed', part.dataset.item === String(item) && part.closest('.current') !== null);
        }
    }

    // Firefox cannot scroll a part of an SVG into view by itself.
    #reveal(element) {
        const part = element?.getBoundingClientRect();
        const {left, top} = this.#view.getBoundingClientRect();
        const {width, height} = this.#room();
        const beyond = (before, after) => (before < 0 ? before : Math.max(Math.min(after, before), 0));
        if (part) {
            this.#view.scrollBy(beyond(part.left - left, part.right - left - width), beyond(part.top - top, part.bottom - top - height));
        }
    }

    #room() {
        return {width: this.#view.clientWidth, height: this.#view.clientHeight};
    }

    // In the diagram's own units: from the keys that a launch reads to its end.
    #extent(step) {
        const keys = this.#columns.findLast(column => column.step <= Math.max(step - 1, 0)).box;
        const last = step > 0 ? this.#launches[step - 1].querySelector('.band').getBBox() : keys;
        const ruler = this.#svg.querySelector('.ruler rect').getBBox()[this.length] + 4;
        return {begin: keys[this.along] - ruler, end: last[this.along] + last[this.length]};
    }

    // As large as shows every wire and the longest launch, but never too small to read: then it scrolls both ways.
    #fit() {
        const own = this.#svg.viewBox.baseVal;
        const resize = scale => {
            this.#scale = scale;
            Object.assign(this.#svg.style, {width: `${own.width * scale}px`, height: `${own.height * scale}px`});
        };
        this.longest ??= Math.max(...this.#launches.map((group, index) => this.#extent(index + 1)).map(({begin, end}) => end - begin));
        const likeText = parseFloat(getComputedStyle(document.body).fontSize) / 14;
        resize(likeText);
        const room = this.#room();
        const whole = Math.max(room[this.length] / own[this.length], likeText);
        resize(Math.max(0.75, Math.min(whole, (room[this.breadth] - 1) / own[this.breadth], room[this.length] / this.longest)));
        this.#scrollToStep();
    }

    #scrollToStep() {
        const {begin, end} = this.#extent(this.#step);
        const least = end * this.#scale - this.#room()[this.length];
        // If not all fits, the new keys matter most.
        this.#view[this.scroll] = Math.max(Math.min(this.#view[this.scroll], begin * this.#scale), least);
        this.#pinRuler();
    }

    #pinRuler() {
        const shift = this.#view[this.scroll] / this.#scale;
        this.#svg.querySelector('.ruler').setAttribute('transform', `translate(${this.along === 'x' ? shift : `0 ${shift}`})`);
        // A key without its sign or its first digits would read as another key, so the ruler covers a column wholly or not at all.
        const edge = shift + this.#svg.querySelector('.ruler rect').getBBox()[this.length];
        this.#columns.forEach(({keys, box}) => keys.classList.toggle('covered', box[this.along] < edge));
    }
}
