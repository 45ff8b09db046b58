# D6 scenes for `forumwatch rehearse`; the expected values are model-labelled.

- name: the rulebook's initiative gives an action at every 10
  scene:
    rules: d6
    masters: [gm]
    posts:
      - {author: gm, text: "[ficha Bob de bob: Agilidad 4D] [ficha Alice de alice: Agilidad 3D] [ficha Greg de greg: Agilidad 2D]"}
      - {author: gm, text: "[combate]", dice: [5, 6, 6, 5, 6, 3, 4, 5, 4, 5]}
  order: [{name: Bob, count: 22}, {name: Alice, count: 18}, {name: Bob, count: 12}, {name: Greg, count: 9}, {name: Alice, count: 8}, {name: Bob, count: 2}]

- name: each round rolls again, down to 0, and ties go to Agilidad and then the earlier sheet
  scene:
    rules: d6
    masters: [gm]
    posts:
      - {author: gm, text: "[ficha Marta de bob: Agilidad 2D] [ficha Iván de eva: Agilidad 3D] [ficha Greg de greg: Agilidad 3D]"}
      - {author: gm, text: "[combate]", dice: [4, 4, 2, 2, 2, 2, 2, 3]}
      - {author: gm, text: "[asalto]", dice: [5, 5, 3, 3, 4, 4, 4, 2]}
  order: [{name: Iván, count: 10}, {name: Greg, count: 10}, {name: Marta, count: 10}, {name: Iván, count: 0}, {name: Greg, count: 0}, {name: Marta, count: 0}]

- name: a trait's name stands for its dice, on a unique prefix only
  scene:
    rules: d6
    masters: [gm]
    posts:
      - {author: gm, text: "[ficha Marta de bob: Fuerza 3D+1, Percepción 2D, Persuasión 4D, Buscar 3D] [ficha Iván de eva: Fuerza 2D, Buscar 2D]"}
      - {author: bob, text: "[tirar Fuerza vs Iván]", dice: [2, 3, 4, 5, 4], expect: [{total: 10, success: true}]}
      - {author: bob, text: "[tirar perc vs 7]", dice: [4, 4], expect: [{total: 8, needed: 8, success: true}]}
      - {author: bob, text: "[tirar per vs 7]", expect: [{error: true}]}
      - {author: gm, text: "[pedir todos Buscar vs 15]"}
      - {author: bob, text: "[tirar]", dice: [5, 5, 5], expect: [{total: 15, needed: 16, success: false}]}

- name: wounds accumulate, take dice from actions and never from resistance
  scene:
    rules: d6
    masters: [gm]
    posts:
      - {author: gm, text: "[ficha Iván de eva: Agilidad 3D, Fuerza 3D]"}
      - {author: gm, text: "[daño Iván 4D]", dice: [3, 3, 4, 4, 3, 3, 3], expect: [{wound: wounded}]}
      - {author: eva, text: "[tirar Agilidad]", dice: [4, 5], expect: [{total: 9, draws: [[6, 4], [6, 5]]}]}
      - {author: gm, text: "[daño Iván 4D]", dice: [4, 4, 4, 4, 3, 3, 4], expect: [{wound: severely_wounded, draws: [[6, 4], [6, 4], [6, 4], [6, 4], [6, 3], [6, 3], [6, 4]]}]}
      - {author: eva, text: "[tirar Agilidad]", dice: [4], expect: [{total: 4, draws: [[6, 4]]}]}
      - {author: gm, text: "[daño Iván 4D]", dice: [3, 3, 4, 4, 3, 3, 3]}
  characters: {Iván: {wound: incapacitated}}

- name: a stun adds its penalty but raises no wound, and at 0D nothing is rolled
  scene:
    rules: d6
    masters: [gm]
    posts:
      - {author: gm, text: "[ficha Iván de eva: Agilidad 4D, Fuerza 3D, Buscar 2D]"}
      - {author: gm, text: "[combate]", dice: [5, 5, 5, 6]}
      - {author: gm, text: "[daño Iván 4D]", dice: [3, 3, 4, 4, 3, 3, 3], expect: [{wound: wounded}]}
      - {author: gm, text: "[daño Iván 3D]", dice: [3, 4, 4, 3, 3, 3]}
      - {author: eva, text: "[tirar Agilidad]", dice: [3, 5], expect: [{total: 8, draws: [[6, 3], [6, 5]]}]}
      - {author: eva, text: "[tirar Buscar vs 5]", expect: [{success: false, draws: []}]}
  characters: {Iván: {wound: wounded}}

- name: a shot takes its numbers from the sheets and the scene, and a tag's own range wins
  scene:
    rules: d6
    masters: [gm]
    posts:
      - {author: gm, text: "[arma pistola: 4D, fuego, 15 balas] [ficha Marta de bob: Agilidad 4D, Armas de fuego 5D, pistola] [pnj zombi x2: Agilidad 2D, Fuerza 3D, armadura 1D]"}
      - {author: gm, text: "[escena medio, cobertura ligera]"}
      - {author: gm, text: "[combate]", dice: [5, 5, 5, 6, 3, 4, 2, 3]}
      - {author: bob, text: "[disparar Z1]", dice: [4, 4, 4, 3, 3, 4, 4, 4, 3, 3, 3, 3], expect: [{total: 18, needed: 18, success: true, wound: wounded, draws: [[6, 4], [6, 4], [6, 4], [6, 3], [6, 3], [6, 4], [6, 4], [6, 4], [6, 3], [6, 3], [6, 3], [6, 3]]}]}
      - {author: bob, text: "[apuntar]"}
      - {author: bob, text: "[disparar Z2 a bocajarro]", dice: [2, 2, 2, 2, 2, 2, 5, 6, 6, 6, 2, 2, 2], expect: [{total: 12, needed: 8, success: true, wound: dead, draws: [[6, 2], [6, 2], [6, 2], [6, 2], [6, 2], [6, 2], [6, 5], [6, 6], [6, 6], [6, 6], [6, 2], [6, 2], [6, 2]]}]}
  characters: {Z1: {wound: wounded}, Z2: {wound: dead}}
  order: [{name: Marta, count: 21}, {name: Marta, count: 11}, {name: Z1, count: 7}, {name: Z2, count: 5}, {name: Marta, count: 1}]

- name: a full dodge replaces the 10 against every attack of the round, even when it is lower
  scene:
    rules: d6
    masters: [gm]
    posts:
      - {author: gm, text: "[arma pistola: 4D, fuego, 15 balas] [ficha Marta de bob: Agilidad 2D, Fuerza 3D, Esquivar 4D] [ficha Iván de eva: Agilidad 2D, Fuerza 3D, Esquivar 2D] [pnj bandido x2: Agilidad 3D, Armas de fuego 3D, pistola]"}
      - {author: gm, text: "[combate]", dice: [4, 4, 3, 4, 5, 5, 5, 4, 4, 4]}
      - {author: bob, text: "[esquivar]", dice: [4, 4, 4, 4], expect: [{total: 16}]}
      - {author: eva, text: "[esquivar]", dice: [3, 4], expect: [{total: 7}]}
      - {author: gm, text: "[B1: disparar Marta]", dice: [5, 5, 5], expect: [{total: 15, needed: 16, success: false}]}
      - {author: gm, text: "[B2: disparar Marta medio]", dice: [5, 6, 6], expect: [{total: 17, needed: 21, success: false}]}
      - {author: gm, text: "[B1: disparar Iván]", dice: [2, 2, 2], expect: [{total: 6, needed: 7, success: false}]}

- name: a partial dodge costs 1D on both rolls, is drawn last and counts above 10
  scene:
    rules: d6
    masters: [gm]
    posts:
      - {author: gm, text: "[arma pistola: 4D, fuego, 15 balas] [ficha Marta de bob: Agilidad 2D, Fuerza 3D, Armas de fuego 4D, Esquivar 4D, pistola] [pnj bandido x2: Agilidad 2D, Fuerza 2D, Armas de fuego 3D, pistola]"}
      - {author: gm, text: "[combate]", dice: [4, 5, 3, 4, 2, 3]}
      - {author: bob, text: "[disparar B2 y esquivar]", dice: [3, 4, 4, 2, 2, 2, 2, 3, 4, 4, 5], expect: [{total: 11, needed: 10, success: true, wound: wounded, draws: [[6, 3], [6, 4], [6, 4], [6, 2], [6, 2], [6, 2], [6, 2], [6, 3], [6, 4], [6, 4], [6, 5]]}]}
      - {author: gm, text: "[B1: disparar Marta]", dice: [4, 4, 4], expect: [{total: 12, needed: 13, success: false}]}

- name: a blow adds half Fuerza, and an armed parry deals the weapon's damage without it
  scene:
    rules: d6
    masters: [gm]
    posts:
      - {author: gm, text: "[arma bate: 1D+1, melé, contundente] [ficha Iván de eva: Agilidad 3D, Fuerza 4D, Melé 4D, bate] [pnj matón x2: Agilidad 2D, Fuerza 2D, Melé 3D, bate]"}
      - {author: gm, text: "[combate]", dice: [4, 4, 4, 3, 4, 2, 3]}
      - {author: eva, text: "[golpear M2 con bate]", dice: [2, 2, 2, 2, 5, 4, 4, 2, 3], expect: [{total: 8, needed: 5, success: true, wound: incapacitated, draws: [[6, 2], [6, 2], [6, 2], [6, 2], [6, 5], [6, 4], [6, 4], [6, 2], [6, 3]]}]}
      - {author: eva, text: "[parar]", dice: [5, 5, 5, 5], expect: [{total: 20}]}
      - {author: gm, text: "[M1: golpear Iván con bate]", dice: [4, 4, 4, 5, 2, 2], expect: [{total: 12, needed: 15, success: false}]}
  characters: {Iván: {wound: unhurt}, M1: {wound: stunned}, M2: {wound: incapacitated}}

- name: points come off the sheet, before or after a roll, resistance included
  scene:
    rules: d6
    masters: [gm]
    posts:
      - {author: gm, text: "[ficha Marta de bob: Agilidad 2D+1, Fuerza 3D, pp 5, cojones 1]"}
      - {author: bob, text: "[tirar Agilidad cojones vs 15]", dice: [3, 4, 4, 3], expect: [{total: 16, success: true}]}
      - {author: bob, text: "[tirar Agilidad cojones vs 15]", expect: [{error: true}]}
      - {author: bob, text: "[tirar Fuerza con 2 pp vs 15]", dice: [3, 3, 3, 1, 6, 2], expect: [{total: 18, success: true, fumble: false}]}
      - {author: gm, text: "[daño Marta 4D]", dice: [5, 5, 4, 4, 3, 3, 3], expect: [{wound: incapacitated}]}
      - {author: bob, text: "[gastar 1 pp]", dice: [4]}
  characters: {Marta: {wound: wounded, pp: 2, cojones: 0}}

- name: a correction keeps the dice and draws only the added one
  scene:
    rules: d6
    masters: [gm]
    posts:
      - {author: bob, text: "[tirar 3D+1 vs 15; saltar la valla]", dice: [4, 2, 5], expect: [{total: 12, needed: 16, success: false}]}
      - {author: gm, text: "[corregir T1 +1D; llevaba carrerilla]", dice: [4], expect: [{total: 16, needed: 16, success: true}]}

- name: a correction that turns a miss into a hit draws the damage
  scene:
    rules: d6
    masters: [gm]
    posts:
      - {author: bob, text: "[disparar 3D daño 3D resistencia 2D]", dice: [3, 3, 3], expect: [{total: 9, needed: 10, success: false}]}
      - {author: gm, text: "[corregir T1 +1; mira láser]", dice: [3, 3, 3, 4], expect: [{total: 10, needed: 10, success: true, wound: wounded}]}

- name: only a master sets state or acts for someone else
  scene:
    rules: d6
    masters: [gm]
    posts:
      - {author: gm, text: "[ficha Marta de bob: Fuerza 3D, pp 5] [ficha Iván de eva: Fuerza 2D, Buscar 2D]"}
      - {author: bob, text: "[poner Marta pp 9]", expect: [{error: true}]}
      - {author: bob, text: "[ficha Marta de bob: Fuerza 9D]", expect: [{error: true}]}
      - {author: bob, text: "[Iván: tirar Fuerza]", expect: [{error: true}]}
      - {author: gm, text: "[Iván: tirar Fuerza]", dice: [3, 4], expect: [{total: 7}]}
      - {author: bob, text: "[tirar Fuerza]", dice: [2, 3, 4], expect: [{total: 9, draws: [[6, 2], [6, 3], [6, 4]]}]}
      - {author: gm, text: "[poner Iván herido]"}
  characters: {Marta: {pp: 5}, Iván: {wound: wounded}}

- name: stress rises on failure, and at rest follows the wild die
  scene:
    rules: d6
    masters: [gm]
    posts:
      - {author: gm, text: "[ficha Marta de bob: Voluntad 3D, cojones 1]"}
      - {author: bob, text: "[estrés]", dice: [2, 3, 3], expect: [{total: 8, needed: 9, success: false, stress: nervous}]}
      - {author: bob, text: "[estrés]", dice: [3, 3, 4], expect: [{total: 10, needed: 11, success: false, stress: stressed}]}
      - {author: bob, text: "[calmarse]", dice: [2, 2, 2], expect: [{needed: 11, stress: stressed}]}
      - {author: bob, text: "[calmarse]", dice: [1, 2, 2], expect: [{stress: anguished}]}
      - {author: bob, text: "[calmarse]", dice: [6, 3, 3, 3], expect: [{needed: 13, stress: nervous}]}
      - {author: bob, text: "[calmarse cojones]", expect: [{stress: calm}]}
  characters: {Marta: {stress: calm, cojones: 0}}

- name: the rulebook's motorbike pools Fuerza, Agilidad and the vehicle
  scene:
    rules: d6
    masters: [gm]
    posts:
      - {author: gm, text: "[ficha Max de bob: Fuerza 3D, Agilidad 3D]"}
      - {author: bob, text: "[conducir 3D vs 19]", dice: [1, 4, 2, 2, 3, 1, 2, 2, 3], expect: [{total: 16, needed: 20, success: false, fumble: true, draws: [[6, 1], [6, 4], [6, 2], [6, 2], [6, 3], [6, 1], [6, 2], [6, 2], [6, 3]]}]}

- name: an incapacitated character may hold on at -3D, and Medicina heals one level
  scene:
    rules: d6
    masters: [gm]
    posts:
      - {author: gm, text: "[ficha Marta de bob: Medicina 4D] [ficha Iván de eva: Agilidad 4D, Fuerza 2D, Voluntad 4D]"}
      - {author: gm, text: "[daño Iván 4D]", dice: [4, 4, 4, 4, 3, 3], expect: [{wound: incapacitated}]}
      - {author: eva, text: "[aguantar]", dice: [4, 4, 4, 4], expect: [{total: 16, needed: 16, success: true}]}
      - {author: eva, text: "[tirar Agilidad]", dice: [5], expect: [{total: 5, draws: [[6, 5]]}]}
      - {author: bob, text: "[curar Iván]", dice: [5, 5, 5, 5], expect: [{total: 20, needed: 21, success: false}]}
      - {author: bob, text: "[curar Iván]", dice: [5, 5, 5, 6], expect: [{total: 21, needed: 21, success: true}]}
  characters: {Iván: {wound: severely_wounded}}
