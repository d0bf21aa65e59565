/** Model-written. `readActivity` describes the notation. */
export const PROJECT_ACTIVITIES = `
move to a new flat
budget Work out a budget | 1-5 h
search Search for a flat | 1-6 w < budget
lease* Agree and sign the lease | 2-9 d < search
van Book a removal van | 15-60 min < lease
sell Sell the unwanted furniture | 4-16 d
boxes Collect empty boxes | 1-4 d
pack* Pack the belongings | 2-9 d < sell boxes
move* Move everything across | 4-11 h < van pack
internet Have the internet connected | 1-3 w < lease
clean Clean the old flat | 3-8 h < move
unpack Unpack the boxes | 2-12 d < move

publish a cookbook
test Test the recipes | 4-14 w
write* Write the manuscript | 5-16 w < test
photos* Photograph the dishes | 5-18 d < test
edit Have the text edited | 2-5 w < write
layout* Lay out the pages | 8-22 d < edit photos
index Compile the index | 6-18 h < layout
cover Design the cover | 4-15 d
isbn Register an ISBN | 1-10 d
quotes Compare quotes from printers | 3-12 d
print Print the books | 2-6 w < index cover isbn quotes
reviews Post copies to reviewers | 2-6 h < print

renovate a kitchen
design Design the new kitchen | 4-15 d
units* Order the cabinets and await delivery | 2-8 w < design
cooker Order the cooker and await delivery | 4-20 d < design
strip* Rip out the old kitchen | 1-5 d
pipes Move the pipes | 5-16 h < strip design
wires Rewire the sockets | 1-4 d < strip design
plaster Plaster the walls and let them dry | 4-12 d < pipes wires
fit* Fit the cabinets | 2-7 d < units plaster
connect Connect the cooker | 1-4 h < fit cooker
tile Tile behind the sink | 4-12 h < fit
rubble Have the rubble taken away | 1-6 d < strip

launch a mobile app
users Interview likely users | 4-15 d
screens Design the screens | 1-4 w < users
client* Write the app | 4-12 w < screens
server* Write the server | 3-10 w < users
host Set up the hosting | 3-12 h
beta Run a beta test | 7-21 d < client server host
privacy Draft the privacy policy | 2-8 h
shots Take screenshots for the store | 1-4 h < client
review* Pass the app store's review | 1-8 d < beta privacy shots
site Build a landing page | 2-8 d < screens
announce Announce the app | 20-90 min < review site

open a small cafe
plan Write a business plan | 1-3 w
loan Obtain a loan | 2-7 w < plan
lease Lease the premises | 2-6 w < loan
fit* Fit out the premises | 3-9 w < lease
inspect Pass the hygiene inspection | 3-15 d < fit
menu Settle the menu | 3-12 d
supply Sign up the suppliers | 4-14 d < menu
hire* Hire the staff | 10-28 d < plan
train Train the staff | 2-8 d < hire menu
sign Have the shop sign painted | 2-10 d < lease
open* Hold the opening day | 6-12 h < inspect supply train sign

put on a school play
script Choose the script | 2-10 d
cast Hold the auditions | 2-6 d < script
lines Learn the lines | 2-5 w < cast
rehearse* Rehearse the scenes | 3-8 w < cast
costumes Sew the costumes | 10-28 d < cast
set* Build the scenery | 8-26 d < script
dress Hold the dress rehearsal | 2-5 h < lines rehearse costumes set
posters Put up the posters | 1-4 h < script
tickets Sell the tickets | 1-4 w < posters
perform* Perform the play | 70-140 min < dress tickets
strike Dismantle the scenery | 2-6 h < perform

spend a term studying abroad
courses Compare the courses | 3-12 d
exam Prepare for and pass the language test | 3-9 w
refs Collect the references | 5-20 d
apply* Apply and wait for an offer | 4-10 w < courses exam refs
passport* Renew the passport | 2-9 w
visa Obtain the visa | 10-45 d < apply passport
room Find a room near the campus | 5-21 d < apply
flight Book the flight | 20-80 min < visa
insure Take out health insurance | 1-3 h < apply
fly* Fly out | 3-15 h < flight room insure
study Attend the term | 10-15 w < fly

run a customer survey
aims Agree what the survey is for | 2-6 h
draft* Draft the questionnaire | 2-7 d < aims
pilot Try the questions on a few people | 2-6 d < draft
translate Have the questions translated | 3-10 d < pilot
list* Compile the mailing list | 1-8 d < aims
legal Get approval to use the addresses | 1-3 w < list
collect* Collect the responses | 1-5 w < translate legal
prize Draw the prize winner | 10-40 min < collect
clean Clean the data | 4-14 h < collect
analyse Analyse the answers | 3-10 d < clean
report Write up the findings | 2-6 d < analyse

build a garden shed
permit Get permission from the council | 2-7 w
level Level the ground | 3-9 h < permit
slab* Pour the concrete base and let it cure | 3-10 d < level
timber* Order the timber and await delivery | 4-16 d
treat Treat the timber against rot | 1-4 d < timber
walls* Put up the shed | 6-18 h < slab treat
felt Felt the roof | 2-6 h < walls
glass Have the window glass cut | 2-9 d
glaze Glaze the window | 40-100 min < walls glass
door Hang the door | 1-3 h < walls
tools Move the tools in | 30-90 min < felt glaze door

make a short film
script Write the screenplay | 1-5 w
board Draw the storyboard | 3-10 d < script
cast Cast the actors | 5-18 d < script
places Scout the locations | 2-9 d < script
kit Hire the camera and lights | 1-5 d
shoot* Shoot the scenes | 3-12 d < board cast places kit
music* Compose the score | 8-28 d < script
edit* Edit the film to the music | 2-6 w < shoot music
return Return the hired equipment | 1-4 h < shoot
grade Grade the colour | 6-20 h < edit
subtitles Write the subtitles | 3-9 h < edit

organise a wedding
guests Draw up the guest list | 2-9 d
venue* Find and book the venue | 1-6 w
invite Send invitations and wait for replies | 3-8 w < guests venue
seating Make the seating plan | 2-7 h < invite
caterer Choose a caterer | 4-16 d < venue
outfits* Have the outfits made | 4-14 w
rings Have the rings engraved | 5-20 d
licence Obtain the marriage licence | 2-5 w < venue
wed* Hold the wedding | 5-11 h < seating caterer outfits rings licence
photos Wait for the photographs | 2-6 w < wed
thanks Write the thank-you cards | 2-8 d < wed

install solar panels
bills Go through the electricity bills | 30-90 min
survey Have the roof surveyed | 3-12 d
quotes Gather quotes from installers | 1-3 w < bills survey
panels* Order the panels and await delivery | 2-6 w < quotes
grid* Get consent from the grid operator | 10-45 d < quotes
scaffold Put up the scaffolding | 4-9 h < survey
tiles Replace the cracked roof tiles | 2-7 h < scaffold
mount Mount the panels | 1-3 d < panels tiles
inverter Wire in the inverter | 3-7 h < panels
start* Test the system and switch it on | 1-4 h < grid mount inverter
down Take the scaffolding down | 3-6 h < mount

hold a charity run
route Chart the course | 3-9 h
permit* Get a permit to close the roads | 2-8 w < route
sponsors Find the sponsors | 2-6 w
shirts Have the shirts printed | 6-18 d < sponsors
page Build the sign-up page | 4-14 h
entries* Take the entries | 3-9 w < page
marshals Recruit the marshals | 8-24 d < route
signs Signpost the course | 2-6 h < permit
race* Run the race | 2-5 h < shirts entries marshals signs
litter Pick up the litter | 1-3 h < race
pledges Collect the pledges | 1-4 w < race

set up an aquarium
read Read up on the fish | 2-8 d
tank Order the tank and await delivery | 3-12 d < read
stand Build the stand | 3-9 h
gravel Rinse the gravel | 15-45 min
fill* Set the tank in place and fill it | 1-3 h < tank stand gravel
wood Soak the driftwood | 1-3 w
plants Arrange the plants and driftwood | 30-90 min < fill wood
cycle Run the filter until the water is safe | 3-6 w < fill
fish* Buy the fish and keep them in quarantine | 10-28 d < read
add* Release the fish into the tank | 20-60 min < plants cycle fish
timer Put the tank light on a timer | 4-12 min < fill
`;
