# Dice tags for `forumwatch roll`; the expected values are model-labelled.

# Notation
- {name: a D code sums its dice and pips, rules: d6, text: "[tirar 3D+1]", dice: [4, 2, 5], expect: [{total: 12, needed: null, success: null, fumble: false, draws: [[6, 4], [6, 2], [6, 5]]}]}
- {name: a lower-case d with no sides is a D code, rules: d6, text: "[tirar 3d]", dice: [6, 2, 3, 4], expect: [{total: 15, draws: [[6, 6], [6, 2], [6, 3], [6, 4]]}]}
- {name: D codes merge into one pool with one wild die, rules: d6, text: "[tirar 3D+1D-2]", dice: [2, 3, 4, 6], expect: [{total: 13, draws: [[6, 2], [6, 3], [6, 4], [6, 6]]}]}
- {name: plain dice have no wild die in a D6 game, rules: d6, text: "[tirar 3d6]", dice: [1, 6, 4], expect: [{total: 11, draws: [[6, 1], [6, 6], [6, 4]]}]}
- {name: a missing count is one die, rules: none, text: "[tirar d20]", dice: [17], expect: [{total: 17, draws: [[20, 17]]}]}
- {name: the percentile die has a hundred sides, rules: none, text: "[tirar d%]", dice: [100], expect: [{total: 100, draws: [[100, 100]]}]}
- {name: a Fate die is a d3 less 2, rules: none, text: "[tirar 4dF]", dice: [1, 2, 3, 3], expect: [{total: 1, draws: [[3, 1], [3, 2], [3, 3], [3, 3]]}]}
- {name: a constant may come first, rules: none, text: "[tirar 9+2d6]", dice: [3, 5], expect: [{total: 17}]}
- {name: a plus may be followed by a negative number, rules: none, text: "[tirar 1d6 + -1]", dice: [4], expect: [{total: 3}]}
- {name: a minus means the same with and without spaces, rules: none, text: "[tirar 2d6-1] [tirar 2d6 - 1]", dice: [3, 5, 3, 5], expect: [{total: 7}, {total: 7}]}
- {name: terms are drawn left to right, rules: d6, text: "[tirar 1d4+2D+1d8]", dice: [3, 6, 2, 5, 7], expect: [{total: 23, draws: [[4, 3], [6, 6], [6, 2], [6, 5], [8, 7]]}]}
- {name: multiplication binds before addition, rules: none, text: "[tirar 2+1d6×3]", dice: [4], expect: [{total: 14}]}
- {name: two asterisks are two multiplications, rules: none, text: "[tirar 2*1d6*3]", dice: [4], expect: [{total: 24}]}
- {name: division rounds down, rules: none, text: "[tirar (2d6+1)/2]", dice: [2, 4], expect: [{total: 3}]}
- {name: division rounds down below zero too, rules: none, text: "[tirar (1d4-6)/2]", dice: [3], expect: [{total: -2}]}
- {name: kh keeps the highest, rules: none, text: "[tirar 4d6kh3]", dice: [2, 6, 1, 5], expect: [{total: 13}]}
- {name: kl keeps the lowest, rules: none, text: "[tirar 2d20kl1]", dice: [18, 7], expect: [{total: 7}]}
- {name: dl and dh drop the lowest and the highest, rules: none, text: "[tirar 4d6dl1] [tirar 4d6dh1]", dice: [3, 3, 5, 6, 3, 3, 5, 6], expect: [{total: 14}, {total: 11}]}
- {name: 1o3 is the middle die of three, rules: none, text: "[tirar 1o3d10]", dice: [9, 2, 4], expect: [{total: 4, draws: [[10, 9], [10, 2], [10, 4]]}]}
- {name: a bare explosion is on the top face, rules: none, text: "[tirar 10d20!]", dice: [20, 3, 19, 1, 6, 10, 2, 8, 4, 5, 7], expect: [{total: 85}]}
- {name: exploded dice are kept as separate dice, rules: none, text: "[tirar 5d10!kh3]", dice: [10, 4, 7, 2, 9, 5], expect: [{total: 26}]}
- {name: compounded dice are kept as one die, rules: none, text: "[tirar 5d10!!kh3]", dice: [10, 4, 7, 2, 9, 5], expect: [{total: 30}]}
- {name: r rerolls until the face changes, rules: none, text: "[tirar 4d6r1]", dice: [1, 1, 4, 2, 3, 5], expect: [{total: 14, draws: [[6, 1], [6, 1], [6, 4], [6, 2], [6, 3], [6, 5]]}]}
- {name: ro rerolls only once, rules: none, text: "[tirar 4d6ro1]", dice: [1, 1, 4, 2, 3], expect: [{total: 10, draws: [[6, 1], [6, 1], [6, 4], [6, 2], [6, 3]]}]}
- {name: a comparison right after dice counts successes, rules: none, text: "[tirar 5d10>=8]", dice: [8, 7, 10, 1, 9], expect: [{total: 3}]}
- {name: an exploded die can be another success, rules: none, text: "[tirar 5d10!>=8]", dice: [10, 8, 3, 7, 9, 2], expect: [{total: 3}]}
- {name: a comparison after compounding counts and is no trigger, rules: none, text: "[tirar 4d6!!>=7]", dice: [6, 3, 5, 6, 1, 2], expect: [{total: 2, draws: [[6, 6], [6, 3], [6, 5], [6, 6], [6, 1], [6, 2]]}]}
- {name: a repetition gives one result each, rules: none, text: "[tirar 3x 4d6kh3]", dice: [1, 2, 3, 4, 6, 6, 6, 1, 2, 2, 5, 2], expect: [{total: 9}, {total: 18}, {total: 9}]}

# Difficulty
- {name: bare vs must be beaten in a D6 game, rules: d6, text: "[tirar 3D+1 vs 15] [tirar 3D+1 vs 15]", dice: [4, 5, 5, 5, 5, 5], expect: [{total: 15, needed: 16, success: false}, {total: 16, needed: 16, success: true}]}
- {name: bare vs need only be met in other games, rules: none, text: "[tirar 1d20 vs 15]", dice: [15], expect: [{total: 15, needed: 15, success: true}]}
- {name: a comparison after a sum is a difficulty, rules: none, text: "[tirar 1d20+5>=15]", dice: [10], expect: [{total: 15, needed: 15, success: true}]}
- {name: an explicit at-least is met even in a D6 game, rules: d6, text: "[tirar 3D vs >=15]", dice: [5, 5, 5], expect: [{total: 15, needed: 15, success: true}]}
- {name: a roll-under needs at most its number, rules: none, text: "[tirar d% vs <=45] [tirar d% vs <=45]", dice: [45, 46], expect: [{total: 45, needed: 45, success: true}, {total: 46, needed: 45, success: false}]}
- {name: an opposed roll draws the actor first and the higher wins, rules: d6, text: "[tirar 3D vs 4D+1]", dice: [5, 5, 4, 2, 3, 3, 4], expect: [{total: 14, success: true}]}
- {name: an opposed tie has no effect, rules: d6, text: "[tirar 3D vs 4D+1]", dice: [5, 4, 4, 2, 3, 3, 4], expect: [{total: 13, success: false}]}

# Wild die
- {name: a wild 6 adds and rolls again before the other dice, rules: d6, text: "[tirar 3D]", dice: [6, 4, 2, 3], expect: [{total: 15, fumble: false, draws: [[6, 6], [6, 4], [6, 2], [6, 3]]}]}
- {name: a 1 after a wild 6 is no fumble, rules: d6, text: "[tirar 3D]", dice: [6, 1, 5, 4], expect: [{total: 16, fumble: false}]}
- {name: a 1 or a 6 on another die is ordinary, rules: d6, text: "[tirar 3D]", dice: [3, 1, 6], expect: [{total: 10, fumble: false, draws: [[6, 3], [6, 1], [6, 6]]}]}
- {name: a fumble cancels the highest die and the 1 counts, rules: d6, text: "[tirar 4D+2]", dice: [1, 3, 5, 4], expect: [{total: 10, fumble: true}]}
- {name: drop_both cancels the 1 as well, rules: d6, options: {fumble: drop_both}, text: "[tirar 4D+2]", dice: [1, 3, 5, 4], expect: [{total: 9, fumble: true}]}
- {name: complication counts everything, rules: d6, options: {fumble: complication}, text: "[tirar 4D+2]", dice: [1, 3, 5, 4], expect: [{total: 15, fumble: true}]}
- {name: a lone fumbled die gives 0, rules: d6, text: "[tirar 1D]", dice: [1], expect: [{total: 0, fumble: true}]}
- {name: a lone fumbled die is not rolled again, rules: d6, text: "[tirar 1D+1]", dice: [1], expect: [{fumble: true, draws: [[6, 1]]}]}
- {name: a fumble can still succeed, rules: d6, text: "[tirar 4D vs 10]", dice: [1, 6, 6, 5], expect: [{total: 12, needed: 11, success: true, fumble: true}]}

# Spelling
- {name: capitals change nothing, rules: d6, text: "[TIRAR 1D20+4]", dice: [13], expect: [{total: 17, draws: [[20, 13]]}]}
- {name: tira and tiro and tirada mean tirar, rules: d6, text: "[tira 2D] [tiro 2D] [tirada de 2D]", dice: [2, 3, 4, 5, 3, 3], expect: [{total: 5}, {total: 9}, {total: 6}]}
- {name: every spelling of vs means vs, rules: d6, text: "[tirar 2D contra 8] [tirar 2D dif 8] [tirar 2D dificultad 8] [tirar 2D vs. 8]", dice: [4, 4, 4, 5, 2, 2, 5, 5], expect: [{needed: 9, success: false}, {needed: 9, success: true}, {needed: 9, success: false}, {needed: 9, success: true}]}
- {name: accents and commas change nothing, rules: d6, text: "[tirar 4D, vs dificil]", dice: [5, 5, 5, 6], expect: [{total: 21, needed: 21, success: true}]}
- {name: an en dash is a minus and a full-width plus is a plus, rules: none, text: "[tirar 2d6–1] [tirar 2d6\uff0b1]", dice: [3, 4, 3, 4], expect: [{total: 6}, {total: 8}]}
- {name: no-break and zero-width spaces change nothing, rules: d6, text: "[tirar\u00a03D\u200b+1]", dice: [2, 3, 4], expect: [{total: 10}]}
- {name: a reason after a separator may hold digits, rules: d6, text: "[tirar 2D; saltar 3 metros] [tirar 2D: piso 2] [tirar 2D # vs 20]", dice: [2, 3, 3, 4, 4, 5], expect: [{total: 5}, {total: 7}, {total: 9, needed: null}]}
- {name: plain trailing words are the reason, rules: d6, text: "[tirar 1d20 disparo]", dice: [12], expect: [{total: 12, draws: [[20, 12]]}]}
- {name: a tag that Markdown makes a link still rolls, rules: d6, text: "Avanzo pegado al muro [tirar 3D](sigilo) sin ruido.", dice: [2, 4, 5], expect: [{total: 11}]}

# Silence
- {name: prose without brackets is silent, rules: d6, text: "Voy a tirar 3D vs 15 cuando pueda.", expect: []}
- {name: narrative brackets are silent, rules: d6, text: "[Fin del flashback]", expect: []}
- {name: out-of-character notes and footnotes are silent, rules: d6, text: "[OOC: mañana no puedo postear] Lo dice el diario [1].", expect: []}
- {name: the forum's own roll tag is silent, rules: d6, text: "[roll]1d20[/roll]", expect: []}

# Errors
- {name: a space does not join a D code to a digit, rules: d6, text: "[tirar 3D 6]", expect: [{error: true}]}
- {name: a near miss of vs is refused, rules: d6, text: "[tirar 3D vss 15]", expect: [{error: true}]}
- {name: a near miss of a modifier is refused, rules: d6, text: "[tirar 3D cojnes]", expect: [{error: true}]}
- {name: trailing words with a digit are no reason, rules: d6, text: "[tirar 3D trepar 4 pisos]", expect: [{error: true}]}
- {name: a misspelt verb before dice gets a hint, rules: d6, text: "[tirra 3D+1]", expect: [{error: true}]}
- {name: a count that no die can meet gets a hint, rules: none, text: "[tirar 2d6>=7]", expect: [{error: true}]}
- {name: a broken tag draws nothing and the next one rolls, rules: d6, text: "[tirar 3D+] [tirar 2D]", dice: [3, 4], expect: [{error: true}, {total: 7}]}

# Limits
- {name: dice that explode for ever are refused, rules: none, text: "[tirar 1d1!]", expect: [{error: true}]}
- {name: more than 1000 draws are refused, rules: none, text: "[tirar 1001d6]", expect: [{error: true}]}
- {name: a million sides is the most, rules: none, text: "[tirar 1d1000000] [tirar 1d1000001]", dice: [999999], expect: [{total: 999999}, {error: true}]}
- {name: ten nested parentheses are the most, rules: none, text: "[tirar ((((((((((1d6))))))))))] [tirar (((((((((((1d6)))))))))))]", dice: [4], expect: [{total: 4}, {error: true}]}
- {name: more than 20 repetitions are refused, rules: none, text: "[tirar 21x 1d6]", expect: [{error: true}]}

# Tags that must not be misread
- {name: a comma gives the bonus to the roll, rules: d6, text: "[tirar 2D vs 10, +1D]", dice: [3, 4, 5], expect: [{total: 12, needed: 11, success: true}]}
- {name: a comparison after one die is a difficulty, rules: none, text: "[tirar 1d20>=15]", dice: [16], expect: [{total: 16, needed: 15, success: true}]}
- {name: a sum that ends in a count is refused, rules: none, text: "[tirar 5+2d10>=8]", expect: [{error: true}]}
- {name: another verb's keyword is only a reason, rules: d6, text: "[tirar 3D vs 15 con la cabeza fría]", dice: [5, 5, 6], expect: [{total: 16, needed: 16, success: true}]}
- {name: a keyword that runs on into prose is refused, rules: d6, text: "[tirar 3D oculta la pistola]", expect: [{error: true}]}
- {name: a prefix that names no character is silent, rules: d6, text: "[OOC: tiro 3D]", expect: []}
