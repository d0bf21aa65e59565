/** Model-written. `readActivity` describes the notation. */
export const KITCHEN_ACTIVITIES = `
bake a loaf of bread
weigh Weigh out the flour and salt | 2-6 min
yeast Wake the yeast in warm water | 5-12 min
dough* Mix and knead the dough | 10-25 min < weigh yeast
rise Leave the dough to rise | 1-3 h < dough
tin Grease the tin | 30-90 s
shape Shape the loaf and put it in the tin | 3-9 min < rise tin
oven* Heat the oven | 10-24 min
bake* Bake the loaf | 30-55 min < shape oven
bowl Wash the mixing bowl | 2-7 min < shape
cool Cool the loaf on a rack | 30-90 min < bake
slice Slice the loaf | 1-4 min < cool

cook spaghetti with tomato sauce
onion Chop an onion | 2-7 min
garlic Crush the garlic | 30-120 s
fry Soften the onion in oil | 5-12 min < onion
sauce* Simmer the tomato sauce | 15-50 min < fry garlic
water Bring a pan of water to the boil | 6-14 min
pasta* Boil the spaghetti | 8-13 min < water
drain Drain the spaghetti | 20-60 s < pasta
toss* Toss the spaghetti in the sauce | 1-4 min < sauce drain
cheese Grate some cheese | 2-6 min
table Lay the table | 3-10 min
serve Serve the spaghetti | 1-5 min < toss cheese table

make a birthday cake
butter Let the butter soften | 30-60 min
sift Sift the flour | 1-5 min
batter Beat the batter | 6-15 min < butter sift
tins Line the cake tins | 3-8 min
oven Preheat the oven | 10-18 min
bake* Bake the sponges | 22-40 min < batter tins oven
cool Let the sponges cool | 1-2 h < bake
icing* Whip the icing | 8-20 min < butter
ice* Stack and ice the cake | 15-45 min < cool icing
shop Go out to buy candles | 15-50 min
candles Put the candles on the cake | 40-120 s < ice shop

make vegetable sushi
rinse Rinse the rice | 2-6 min
rice* Cook the sushi rice | 18-30 min < rinse
vinegar Dissolve sugar in rice vinegar | 60-180 s
season Season the rice and let it cool | 15-40 min < rice vinegar
wash Wash the vegetables | 2-5 min
cut* Cut the vegetables into strips | 6-18 min < wash
nori Toast the seaweed sheets | 30-90 s
roll* Roll the sushi | 10-35 min < season cut nori
slice Slice the rolls | 3-8 min < roll
dip Mix a dipping sauce | 2-6 min
mat Scrub the rolling mat | 1-4 min < roll

serve a roast chicken dinner
thaw Thaw the chicken in cold water | 2-4 h
rub Rub the chicken with herbs | 4-10 min < thaw
oven Bring the oven up to heat | 12-20 min
roast* Roast the chicken | 65-110 min < rub oven
peel Peel the potatoes | 8-20 min
potatoes* Roast the potatoes | 40-65 min < peel oven
gravy Make gravy from the chicken juices | 6-15 min < roast
carve Carve the chicken | 4-12 min < roast
peas Boil the peas | 3-7 min
plates Warm the plates | 3-10 min
serve* Dish up the dinner | 3-9 min < potatoes gravy carve peas plates

make breakfast for two
grind Grind the coffee beans | 20-60 s
kettle Boil the kettle | 2-5 min
coffee* Brew the coffee | 3-8 min < grind kettle
whisk Whisk the eggs | 30-90 s
pan Heat the frying pan | 1-4 min
eggs* Scramble the eggs | 2-7 min < whisk pan
toast Toast the bread | 90-210 s
butter Butter the toast | 20-70 s < toast
juice Squeeze some oranges | 4-11 min
tray* Carry the breakfast to the table | 30-120 s < coffee eggs butter juice
scrub Scrub the frying pan | 1-5 min < eggs

make a pizza from scratch
knead Knead the pizza dough | 8-16 min
prove Prove the dough | 1-3 h < knead
base* Stretch the pizza base | 3-10 min < prove
sauce* Cook down the pizza sauce | 15-40 min
cheese Tear the mozzarella | 45-120 s
peppers Slice the peppers | 3-8 min
top Add the toppings | 2-7 min < base sauce cheese peppers
stone Heat the pizza stone | 30-60 min
bake* Bake the pizza | 6-14 min < top stone
wipe Wipe the flour off the worktop | 1-5 min < base
cut Cut the pizza into wedges | 20-60 s < bake

make a chickpea curry with rice
soak Soak the chickpeas | 6-12 h
boil Boil the chickpeas | 45-90 min < soak
toast Toast the whole spices | 60-180 s
grind Grind the spices | 2-5 min < toast
onions Brown the onions | 10-22 min
curry* Simmer the curry | 20-50 min < boil grind onions
rinse Wash the basmati rice | 1-5 min
rice* Steam the rice | 12-25 min < rinse
raita Stir cucumber into yoghurt | 3-9 min
herbs Chop the coriander | 40-120 s
serve* Spoon the curry over the rice | 1-4 min < curry rice herbs

make strawberry jam
pick Pick the strawberries | 30-90 min
hull Hull the strawberries | 10-35 min < pick
steep Steep the fruit in sugar | 1-5 h < hull
lemon Juice a lemon | 40-120 s
boil* Boil the jam until it sets | 12-30 min < steep lemon
wash Wash the jars | 5-15 min
jars* Sterilise the jars | 10-25 min < wash
fill* Ladle the jam into the jars | 5-14 min < boil jars
write Write the labels | 4-12 min
stick Stick the labels on | 2-6 min < fill write
pan Soak the jam pan | 15-60 min < fill

bake an apple pie
pastry* Make the pastry | 10-22 min
chill Chill the pastry | 30-90 min < pastry
roll Roll out the pastry | 4-12 min < chill
peel Peel and core the apples | 8-20 min
stew* Stew the apples with cinnamon | 10-25 min < peel
fill Fill and seal the pie | 5-14 min < roll stew
egg Beat an egg for the glaze | 20-60 s
oven Warm up the oven | 10-18 min
bake* Glaze and bake the pie | 35-60 min < fill egg oven
custard Make a jug of custard | 10-20 min
peelings Take the peelings to the compost | 1-4 min < peel

make a bowl of ramen
bones Roast the bones | 30-55 min
broth* Simmer the broth | 3-9 h < bones
strain Strain the broth | 3-9 min < broth
eggs Soft-boil the eggs | 6-8 min
marinate Marinate the eggs in soy sauce | 2-8 h < eggs
pork Braise the pork | 2-4 h
slice Slice the pork | 2-7 min < pork
dough Make the noodle dough | 15-45 min
noodles* Cut and boil the noodles | 8-20 min < dough
onions Shred the spring onions | 45-150 s
bowl* Assemble the bowl | 2-6 min < strain marinate slice noodles onions

pack a picnic
shop Buy the food for the picnic | 20-60 min
eggs Hard-boil some eggs | 9-13 min < shop
sandwiches* Make the sandwiches | 8-22 min < eggs
fruit Cut up a melon | 4-10 min < shop
lemonade Mix the lemonade | 5-12 min < shop
flask Fill the flask with lemonade | 30-90 s < lemonade
blocks Freeze the ice packs | 2-5 h
basket* Fetch the hamper from the attic | 3-14 min
pack* Pack the hamper | 4-12 min < sandwiches fruit flask blocks basket
rug Shake out the picnic rug | 30-120 s
forecast Check the weather forecast | 1-4 min

make steamed dumplings
dough Mix the wrapper dough | 6-14 min
rest Rest the dough | 20-60 min < dough
wrappers* Roll out the wrappers | 15-40 min < rest
cabbage Salt and squeeze the cabbage | 10-25 min
ginger Grate the ginger | 45-150 s
filling* Mix the filling | 4-12 min < cabbage ginger
fold Fold the dumplings | 20-55 min < wrappers filling
steamer Set the steamer going | 5-11 min
steam* Steam the dumplings | 7-14 min < fold steamer
dip Stir chilli oil into black vinegar | 30-90 s
board Clean the pastry board | 2-6 min < wrappers

hold a barbecue
marinade Blend the marinade | 4-10 min
marinate Marinate the meat | 1-6 h < marinade
sticks Soak the wooden skewers | 20-45 min
thread* Thread the meat onto skewers | 8-22 min < marinate sticks
grate Brush the grate clean | 3-10 min
coals* Light the charcoal and let it whiten | 20-40 min < grate
grill* Grill the skewers | 10-20 min < thread coals
corn Char the corn cobs | 8-16 min < coals
slaw Make the coleslaw | 10-25 min
chairs Set out the garden chairs | 3-12 min
douse Put out the coals | 2-6 min < grill corn
`;
