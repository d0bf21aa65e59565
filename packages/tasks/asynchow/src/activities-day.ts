/** Model-written. `readActivity` describes the notation. */
export const DAY_ACTIVITIES = `
repaint a bedroom
colour Choose a colour | 15-60 min
buy* Buy the paint | 30-80 min < colour
clear* Carry the furniture out | 20-70 min
sheets Spread dust sheets | 5-15 min < clear
fill Fill the cracks in the walls | 20-60 min < clear
sand Sand the walls smooth | 1-3 h < fill sheets
tape Tape the edges | 15-45 min < clear
paint* Paint the walls | 2-6 h < buy sand tape
dry Let the paint dry | 3-8 h < paint
brushes Rinse the brushes | 8-20 min < paint
back Put the furniture back | 20-70 min < dry

service a bicycle
stand Clamp the bicycle in a stand | 40-120 s
wash Wash the frame | 10-25 min < stand
degrease Degrease the chain | 8-20 min < stand
oil* Oil the chain | 2-8 min < degrease wash
pads Buy new brake pads | 20-60 min
brakes* Fit the new brake pads | 10-35 min < pads wash
gears Adjust the gears | 8-22 min < oil
tyres Pump up the tyres | 3-8 min
lights Charge the lights | 1-3 h
ride* Take a test ride | 5-20 min < brakes gears tyres
tools Put the tools away | 2-8 min < brakes gears

set up camp
site Find level ground | 10-40 min
stones Clear away the stones | 4-14 min < site
tent* Pitch the tent | 12-35 min < stones
mats Inflate the sleeping mats | 3-10 min
beds Lay out the beds in the tent | 2-8 min < tent mats
wood* Gather firewood | 15-55 min
pit Dig a fire pit | 8-20 min < site
fire* Light the campfire | 5-18 min < wood pit
water Fetch water from the stream | 10-35 min
boil Boil the drinking water | 8-18 min < fire water
food Hang the food out of reach of animals | 5-15 min < site

build a bookshelf
measure Measure the alcove | 4-12 min
draw Draw a cutting list | 15-45 min < measure
timber Collect the timber | 1-2 h < draw
saw* Saw the boards to length | 25-70 min < timber
sand Sand the boards | 30-75 min < saw
screws* Buy screws and wall brackets | 20-55 min
battery Charge the drill | 1-3 h
join* Screw the shelves together | 40-100 min < sand screws battery
varnish Varnish the shelves and let them dry | 4-9 h < join
sweep Sweep up the sawdust | 5-15 min < sand
sort Sort the books by author | 20-80 min

set up a new laptop
unbox Unpack the laptop | 2-7 min
charge Charge the battery | 1-3 h < unbox
account* Create a user account on the laptop | 3-10 min < unbox
wifi Join the wireless network | 30-120 s < account
update Install the system updates | 20-80 min < wifi
apps Install the applications | 15-60 min < update
tidy Delete the clutter on the old computer | 15-50 min
backup* Back up the old computer | 1-4 h < tidy
restore* Copy the backup onto the laptop | 30-120 min < backup account
wipe Wipe the old computer | 1-3 h < restore
box Recycle the packaging | 2-6 min < unbox

record a podcast episode
research Read up on the guest | 1-3 h
questions Write the questions | 20-60 min < research
mics Set up the microphones | 8-22 min
levels Check the sound levels | 60-240 s < mics
record* Record the interview | 40-100 min < questions levels
music Choose the opening music | 10-40 min
edit* Edit the recording | 2-5 h < record music
transcript Transcribe the interview | 1-4 h < record
notes Write the episode notes | 15-45 min < transcript
cover* Design the cover picture | 25-90 min
upload Upload the episode | 3-14 min < edit notes cover

plant a vegetable bed
mark Mark out the bed | 5-18 min
weed Pull up the weeds | 25-80 min < mark
dig* Dig over the soil | 1-3 h < weed
barrow Fetch compost from the heap | 15-40 min
fork Fork in the compost | 20-50 min < dig barrow
buy* Buy the seedlings | 30-90 min
soak Stand the seedlings in water | 10-30 min < buy
plant* Plant the seedlings | 20-60 min < fork soak
water Water the bed | 5-15 min < plant
net Stretch netting over the bed | 10-25 min < plant
spade Clean the spade and fork | 3-9 min < fork

throw a surprise party
list Write a shopping list | 5-15 min
shop Shop for food and drink | 40-100 min < list
snacks* Prepare the snacks | 30-90 min < shop
chill Chill the drinks | 1-4 h < shop
tidy Tidy the living room | 20-60 min
balloons Blow up the balloons | 10-35 min
decorate* Decorate the room | 20-65 min < tidy balloons
music Put a playlist together | 15-50 min
gift Wrap the present | 4-14 min
hide Hide the guests | 60-240 s < decorate
welcome* Bring in the guest of honour | 2-9 min < snacks chill hide music

catch up on the laundry
collect Collect the dirty clothes | 4-12 min
sort Sort lights from darks | 3-9 min < collect
stains Treat the stains | 10-30 min < sort
wash* Run the washing machine | 45-130 min < stains
line Put up the washing line | 2-8 min
dry* Dry the washing on the line | 2-6 h < wash line
iron Iron the shirts | 15-50 min < dry
socks Pair the socks | 4-12 min < dry
wool* Wash the woollens by hand | 12-35 min < sort
drawers Clear out the drawers | 10-40 min
away Put the dry clothes away | 5-16 min < iron socks drawers

get ready for a road trip
route Plan the route | 20-60 min
motel Book a motel on the way | 8-22 min < route
maps Download the maps | 90-300 s < route
clothes Pick out clothes | 10-35 min
cases* Pack the suitcases | 20-60 min < clothes
oil Check the oil and tyres | 8-20 min
fuel* Take the car to fill up | 12-30 min < oil
boot Empty the boot | 5-15 min
load* Load the car | 10-30 min < cases fuel boot
cat Take the cat to a neighbour | 10-40 min
lock Lock up the house | 2-7 min < load cat

sew a summer dress
measure Take the measurements | 6-15 min
pattern Trace the pattern | 25-60 min < measure
wash Wash and dry the fabric | 2-5 h
press Press the fabric | 8-20 min < wash
cut* Cut out the pieces | 30-70 min < pattern press
thread* Thread the sewing machine | 60-240 s
bodice Sew the bodice | 1-3 h < cut thread
skirt Sew the skirt | 35-90 min < cut thread
join* Stitch the dress together | 25-70 min < bodice skirt
hem Hem the dress | 20-50 min < join
scraps Bag up the scraps | 2-7 min < cut

run a stall at a market
van Load the van | 20-50 min
drive Drive to the square | 15-55 min < van
awning Put up the awning | 10-25 min < drive
goods* Lay out the goods | 15-45 min < awning
prices Write the price tags | 10-35 min
change* Get change from the bank | 15-40 min
reader Charge the card reader | 1-2 h
sell* Serve the customers | 3-7 h < goods prices change reader
count Count the takings | 8-20 min < sell
down Take down the stall | 20-45 min < sell
post Announce the stall online | 3-12 min

give a conference talk
outline Outline the talk | 25-70 min
data Gather the results | 1-3 h
charts Draw the charts | 40-110 min < data
slides* Make the slides | 2-5 h < outline charts
rehearse Rehearse with a timer | 30-80 min < slides
handouts Print the handouts | 6-18 min < slides
travel* Travel to the venue | 1-4 h
badge Collect a badge at the desk | 3-14 min < travel
projector Test the projector | 4-12 min < badge
talk* Give the talk | 15-45 min < rehearse handouts projector
questions Take questions | 5-15 min < talk

stage a concert in a hall
unload Unload the equipment | 25-60 min
stage Build the stage | 1-3 h < unload
lights Rig the lights | 45-110 min < stage
speakers* Wire up the speakers | 30-75 min < stage
piano Tune the piano | 1-2 h
check Run a sound check | 20-50 min < speakers piano
seats* Set out the seats | 30-80 min
programmes Fold the programmes | 15-45 min
doors Let the audience in | 20-45 min < lights check seats programmes
play* Play the concert | 70-130 min < doors
sweep Sweep the hall | 20-50 min < play
`;
