// Where each seat and its bet lie, in hundredths of the felt's width: on a wide screen, and on a tall one.

/** Place 0 is at the bottom, and the rest follow clockwise. The result is CSS properties for felt.css. */
export function placeOf(place, places) {
  const round = place / places;
  const points = {
    seat: [onRail(round, { y: 31.5, long: 19, radius: 22 }), tallSeat(place, places)],
    bet: [onRail(round, { y: 28.1, long: 13.5, radius: 12 }), tallBet(tallSeat(place, places))],
  };
  const properties = ([wide, tall]) => ({ "--x": wide[0], "--y": wide[1], "--tall-x": tall[0], "--tall-y": tall[1] });
  return { seat: properties(points.seat), bet: properties(points.bet) };
}

/** A point part of the way round two straights of twice `long`, joined by half circles. */
function onRail(round, { y, long, radius }) {
  if (round > 0.5) {
    const [mirrored, height] = onRail(1 - round, { y, long, radius });
    return [100 - mirrored, height];
  }
  const along = round * (4 * long + 2 * Math.PI * radius);
  const angle = Math.min(Math.PI, Math.max(0, along - long) / radius);
  const out = Math.min(along, long) - Math.max(0, along - long - Math.PI * radius);
  return [50 - out - radius * Math.sin(angle), y + radius * Math.cos(angle)];
}

// On a phone the board takes the whole middle, so the seats along each side keep above and below it.
const TALL_ROWS = [[], [44], [94, 42], [96, 48, 24], [113, 89, 48, 24]];

function tallSeat(place, places) {
  if (place === 0) return [50, 124];
  if (place * 2 === places) return [50, 14];
  const left = place * 2 < places;
  const y = TALL_ROWS[Math.floor((places - 1) / 2)][(left ? place : places - place) - 1];
  const x = y < 30 || y > 100 ? 17 : 13.5;
  return [left ? x : 100 - x, y];
}

function tallBet([x, y]) {
  if (x === 50) return [50, y < 66 ? 25.5 : 99.5];
  return [x < 50 ? 38.5 : 61.5, y < 30 ? 33 : y > 100 ? 93 : y < 66 ? y - 5.5 : y - 7 - (y - 89) / 2];
}
